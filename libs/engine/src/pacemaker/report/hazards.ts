import { formatScore, listOf, type Hazard, type Trouble } from '@berth/model';
import { uniq } from 'es-toolkit';
import { promotionScore } from '../assign/promotion';
import * as because from '../reasons';
import type { Run, Scheduler } from '../scheduler';
import type { Resource } from '../state/resource';

export function hazardsOf(scheduler: Scheduler, troubles: Trouble[]): Hazard[] {
  const unpromoted = troubles
    .filter(({ reasons }) => reasons.includes(because.NO_PROMOTION))
    .map(({ resource }) => scheduler.copiesOf(resource)[0]!.top.spec);
  return [
    ...maintenanceMode(scheduler),
    ...uniq(unpromoted).map((clone) =>
      noPromotedInstance(scheduler.decided(), scheduler.decided().resource(clone)),
    ),
  ];
}

function maintenanceMode({ properties, hosts, resources }: Scheduler): Hazard[] {
  if (properties.maintenance) {
    const message =
      'maintenance-mode is on, so Pacemaker recovers nothing. Turn it off when the work is done.';
    return [{ code: 'maintenance-mode', message }];
  }
  const nodes = hosts
    .filter((host) => host.inMaintenance && resources.some((resource) => resource.isActiveOn(host)))
    .map(({ name }) => name);
  if (nodes.length === 0) return [];
  const message = `Pacemaker does not recover what runs on ${listOf(nodes)} while the node attribute maintenance is on.`;
  return [{ code: 'maintenance-mode', message, nodes }];
}

function noPromotedInstance(run: Run, clone: Resource): Hazard {
  const placed = clone.children.filter(({ host }) => host);
  const causes = placed.map((instance) => whyUnpromoted(run, instance));
  const { name } = clone.spec;
  return {
    code: 'no-promoted-instance',
    message: [`No instance of ${name} can be promoted.`, ...uniq(causes).slice(0, 4)].join(' '),
    nodes: uniq(placed.map(({ host }) => host!.name)).sort(),
    resources: [name, ...clone.children[0]!.primitives.map(({ spec }) => spec.name)],
  };
}

function whyUnpromoted(run: Run, instance: Resource): string {
  const host = instance.host!;
  if (!run.cluster.quorate && run.properties.noQuorum !== 'ignore') return because.NO_QUORUM.message;
  const score = promotionScore(instance, host);
  if (score === undefined) return `Its agent has set no promotion score on ${host.name}.`;
  if (score < 0) return `Its promotion score on ${host.name} is ${formatScore(score)}.`;
  return `A rule or a failure holds it back on ${host.name}.`;
}
