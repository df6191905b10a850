import { formatScore, listOf, type Hazard, type Trouble } from '@berth/model';
import { uniq } from 'es-toolkit';
import { promotionScore } from '../assign/promotion-scores';
import * as because from '../reasons';
import type { Run, Survey } from '../run';
import type { Unit } from '../state/unit';

export function hazardsOf(survey: Survey, troubles: Trouble[]): Hazard[] {
  const unpromoted = troubles
    .filter(({ reasons }) => reasons.includes(because.NO_PROMOTION))
    .map(({ resource }) => survey.copiesOf(resource)[0]!.top.blueprint);
  return [
    ...maintenanceMode(survey),
    ...uniq(unpromoted).map((clone) => noPromotedInstance(survey.decided(), survey.decided().unit(clone))),
  ];
}

function maintenanceMode({ policy, hosts, units }: Survey): Hazard[] {
  if (policy.maintenance) {
    const message =
      'maintenance-mode is on, so Pacemaker recovers nothing. Turn it off when the work is done.';
    return [{ code: 'maintenance-mode', message }];
  }
  const nodes = hosts
    .filter((host) => host.frozen && units.some((unit) => unit.isActiveOn(host)))
    .map(({ name }) => name);
  if (nodes.length === 0) return [];
  const message = `Pacemaker does not recover what runs on ${listOf(nodes)} while the node attribute maintenance is on.`;
  return [{ code: 'maintenance-mode', message, nodes }];
}

function noPromotedInstance(run: Run, clone: Unit): Hazard {
  const placed = clone.children.filter(({ host }) => host);
  const causes = placed.map((instance) => whyUnpromoted(run, instance));
  const { name } = clone.blueprint;
  return {
    code: 'no-promoted-instance',
    message: [`No instance of ${name} can be promoted.`, ...uniq(causes).slice(0, 4)].join(' '),
    nodes: uniq(placed.map(({ host }) => host!.name)).sort(),
    resources: [name, ...clone.children[0]!.primitives.map(({ blueprint }) => blueprint.name)],
  };
}

function whyUnpromoted(run: Run, instance: Unit): string {
  const host = instance.host!;
  if (!run.cluster.quorate && run.policy.noQuorum !== 'ignore') return because.NO_QUORUM.message;
  const score = promotionScore(instance, host);
  if (score === undefined) return `Its agent has set no promotion score on ${host.name}.`;
  if (score < 0) return `Its promotion score on ${host.name} is ${formatScore(score)}.`;
  return `A rule or a failure holds it back on ${host.name}.`;
}
