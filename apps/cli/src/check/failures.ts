import { listOf, type Finding } from '@berth/model';
import { Budget, sweep, type Scenario } from '@berth/planning';
import { restsOnAssumptions, type Loaded } from '../load';
import { labeller } from '../wording';

const MOST_LISTED = 20;

/** Tries every set of that many failures. What cannot be known does not pass. */
export function failureFindings(loaded: Loaded, failures: number, now: Date): Finding[] {
  const { simulation } = loaded;
  const error = (code: string, message: string): Finding => ({ severity: 'error', code, message });
  const cannotTell = (cause: string): Finding =>
    error('survival-unknown', `Berth cannot tell whether the cluster survives. ${cause}`);
  if (restsOnAssumptions(loaded)) {
    return [cannotTell('The files leave out part of its state.')];
  }
  const { scenarios, verdict } = sweep(simulation, { failures }, { now, budget: new Budget() });
  if (scenarios.length === 0) return [error('not-survived', `Fewer than ${failures} nodes are online.`)];

  const label = labeller(simulation.cluster);
  const describe = ({ nodes, quorate, stranded, settles }: Scenario): Finding => {
    const without = `Without ${listOf(nodes, Infinity)},`;
    if (!quorate) return error('not-survived', `${without} quorum is lost.`);
    if (stranded.length > 0)
      return error('not-survived', `${without} no node can run ${listOf(stranded.map(label))}.`);
    if (!settles) return error('not-survived', `${without} the cluster never settles.`);
    return {
      severity: 'warning',
      code: 'tight',
      message: `${without} everything runs, but a node is too full.`,
    };
  };
  const bad = scenarios.filter(({ grade }) => grade !== 'survives').map(describe);
  const worstFirst = [
    ...bad.filter(({ code }) => code !== 'tight'),
    ...bad.filter(({ code }) => code === 'tight'),
  ];
  return [
    ...worstFirst.slice(0, MOST_LISTED),
    ...verdict.unsupported.map(({ message }) => cannotTell(message)),
    { severity: 'info', code: 'resilience', message: verdict.message },
  ];
}
