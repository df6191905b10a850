import type { Simulation } from '@berth/engine';
import type { Finding } from '@berth/model';
import {
  Budget,
  compareResilience,
  describeScenario,
  inspectFailure,
  isLost,
  sweep,
  type Context,
  type ResilienceVerdict,
  type Scenario,
} from '@berth/planning';
import { sortBy } from 'es-toolkit';
import { restsOnAssumptions } from '../load';
import { labeller, troubleLine } from '../wording';
import { asBefore } from './baseline';
import type { Prepared } from './prepare';

const MOST_FAILURES_LISTED = 20;
const MOST_TROUBLES_LISTED = 3;

const RUN_ANYWHERE_HINT: Finding = {
  severity: 'info',
  code: 'guests-run-anywhere',
  message: 'If you know that every guest can run on every node, say so with --guests-run-anywhere.',
};

/** Shows the verdict on every set of that many failures, with the reasons for it. */
export function failureFindings(
  cluster: Prepared,
  baseline: Prepared | undefined,
  failures: number,
  now: Date,
): Finding[] {
  if (restsOnAssumptions(cluster)) {
    const message = 'Not checked: the files leave out part of the state of the cluster.';
    return [{ severity: 'error', code: 'survival-unknown', message }];
  }
  const context = { now, budget: new Budget() };
  const stated = ({ simulation, statements }: Prepared): Simulation =>
    simulation.step(statements, { now }).next;
  const simulation = stated(cluster);
  const resilience = sweep(simulation, { failures }, context);
  const { scenarios, verdict } = resilience;
  const impact =
    baseline && !restsOnAssumptions(baseline)
      ? compareResilience(sweep(stated(baseline), { failures }, context), resilience)
      : undefined;
  const worse = impact && new Set(impact.worse.map(({ nodes }) => nodes.join()));
  const isOld = ({ nodes }: Scenario): boolean => worse !== undefined && !worse.has(nodes.join());

  // Where HA is not working at all, the verdict says so once.
  const noteworthy = scenarios.filter(
    ({ grade }) => grade === 'tight' || (isLost(grade) && grade !== 'unprotected'),
  );
  const findings = sortBy(noteworthy, [isOld, ({ grade }) => !isLost(grade)])
    .slice(0, MOST_FAILURES_LISTED)
    .map((scenario) => {
      const finding = explain(simulation, scenario, context);
      return isOld(scenario) ? asBefore(finding) : finding;
    });

  const isSaid = findings.some(({ message }) => message.includes(verdict.message));
  const summary: Finding = {
    severity: verdict.passes ? 'info' : 'error',
    code: verdict.grade === 'not-checked' ? 'survival-unknown' : 'resilience',
    message: isSaid ? `${verdict.label}.` : verdict.message,
  };
  // What was not checked may be worse than the baseline for all that Berth knows.
  const isNoWorse =
    impact &&
    isCertain(verdict) &&
    (impact.effect !== 'worse' ||
      (impact.worse.length > 0 && !impact.worse.some(({ after }) => isLost(after))));
  const label = labeller(simulation.cluster);
  return [
    ...findings,
    ...verdict.accepted.map(({ resource, reason }): Finding => ({
      severity: 'info',
      code: 'accepted-risk',
      message: `The risk to ${label(resource)} is accepted: ${reason}`,
    })),
    isNoWorse && !verdict.passes ? asBefore(summary) : summary,
    ...(verdict.assumptions.some(({ unchecked }) => unchecked) ? [RUN_ANYWHERE_HINT] : []),
  ];
}

function isCertain({ total, assumptions, unsupported }: ResilienceVerdict): boolean {
  return total > 0 && unsupported.length === 0 && !assumptions.some(({ unchecked }) => unchecked);
}

function explain(simulation: Simulation, scenario: Scenario, context: Context): Finding {
  if (!isLost(scenario.grade))
    return { severity: 'warning', code: 'tight', message: describeScenario(scenario) };
  const { troubles, hazards } = inspectFailure(simulation, scenario, context);
  const label = labeller(simulation.cluster);
  const causes = [
    ...(scenario.grade === 'loses-quorum' ? [] : troubles)
      .filter(({ resource }) => !scenario.accepted.includes(resource))
      .slice(0, MOST_TROUBLES_LISTED)
      .map((trouble) => troubleLine(trouble, label)),
    ...hazards.filter(({ code }) => code === 'ceph-stalls').map(({ message }) => message),
  ];
  return {
    severity: 'error',
    code: 'not-survived',
    message: [describeScenario(scenario), ...causes].join(' '),
  };
}
