import type { Simulation } from '@berth/engine';
import type { Finding } from '@berth/model';
import { Budget, describeScenario, inspectFailure, isLost, sweep, type Scenario } from '@berth/planning';
import { sortBy } from 'es-toolkit';
import { restsOnAssumptions, type Loaded } from '../load';
import { labeller, troubleLine } from '../wording';

const MOST_FAILURES_LISTED = 20;
const MOST_TROUBLES_LISTED = 3;

/** Shows the verdict on every set of that many failures, with the reasons for it. */
export function failureFindings(
  loaded: Loaded,
  { failures, guestsRunAnywhere, now }: { failures: number; guestsRunAnywhere?: boolean; now: Date },
): Finding[] {
  if (restsOnAssumptions(loaded)) {
    const message = 'Not checked: the files leave out part of the state of the cluster.';
    return [{ severity: 'error', code: 'survival-unknown', message }];
  }
  const simulation = guestsRunAnywhere ? withGuestsAnywhere(loaded.simulation, now) : loaded.simulation;
  const context = { now, budget: new Budget() };
  const { scenarios, verdict } = sweep(simulation, { failures }, context);

  const label = labeller(simulation.cluster);
  const describe = (scenario: Scenario): Finding => {
    if (!isLost(scenario.grade))
      return { severity: 'warning', code: 'tight', message: describeScenario(scenario) };
    const { troubles, hazards } = inspectFailure(simulation, scenario, context);
    const causes = [
      ...(scenario.grade === 'loses-quorum' ? [] : troubles)
        .slice(0, MOST_TROUBLES_LISTED)
        .map((trouble) => troubleLine(trouble, label)),
      ...hazards.filter(({ code }) => code === 'ceph-stalls').map(({ message }) => message),
    ];
    return {
      severity: 'error',
      code: 'not-survived',
      message: [describeScenario(scenario), ...causes].join(' '),
    };
  };
  // Where HA is not working at all, the verdict says so once.
  const noteworthy = scenarios.filter(
    ({ grade }) => grade === 'tight' || (isLost(grade) && grade !== 'unprotected'),
  );
  const listed = sortBy(noteworthy, [({ grade }) => !isLost(grade)]).slice(0, MOST_FAILURES_LISTED);
  const findings = listed.map(describe);
  const isSaid = findings.some(({ message }) => message.startsWith(verdict.message));
  const isUnknown = verdict.grade === 'not-checked';
  return [
    ...findings,
    {
      severity: verdict.passes ? 'info' : 'error',
      code: isUnknown ? 'survival-unknown' : 'resilience',
      message: isSaid ? `${verdict.label}.` : verdict.message,
    },
    ...(verdict.assumptions.some(({ unchecked }) => unchecked) ? [RUN_ANYWHERE_HINT] : []),
  ];
}

const RUN_ANYWHERE_HINT: Finding = {
  severity: 'info',
  code: 'guests-run-anywhere',
  message: 'If you know that every guest can run on every node, say so with --guests-run-anywhere.',
};

function withGuestsAnywhere(simulation: Simulation, now: Date): Simulation {
  if (!simulation.guests) return simulation;
  return simulation.step([{ op: 'set-options', options: { 'guests-run-anywhere': true } }], { now }).next;
}
