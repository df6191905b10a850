import { simulate, type Simulation } from '@berth/engine';
import { Refusal, type Objection, type ProxmoxCluster, type ProxmoxRule, type Step } from '@berth/model';
import { commandOf, isMove, objectToCall, planStep, type Call, type Plan } from '@berth/proxmox';
import { partition, sumBy, uniq } from 'es-toolkit';
import type { ConnectionEntity } from '../connection.entity';
import type { Commands } from '../connection.schemas';

/** Each change takes a read and a write, and Proxmox answers a few of those a second. */
const MOST_CHANGES = 1000;

export interface PlannedStep extends Plan {
  before: Simulation;
  after: Simulation;
}

type Target = Pick<ConnectionEntity, 'writable' | 'reading'>;

export function proxmoxOf({ cluster }: Simulation): ProxmoxCluster {
  if (cluster.manager === 'proxmox') return cluster;
  throw new Refusal('wrong-manager', 'This works only on a Proxmox cluster.');
}

export function planDraft(start: Simulation, steps: readonly Step[]): PlannedStep[] {
  if (sumBy(steps, ({ changes }) => changes.length) > MOST_CHANGES) {
    throw new Refusal('past-limit', `At most ${MOST_CHANGES} changes go to a live cluster at a time.`);
  }
  let after = start;
  return steps.map(({ changes }) => {
    const before = after;
    after = before.step(changes, { now: new Date() }).next;
    const step = { before: proxmoxOf(before), changes, after: proxmoxOf(after) };
    // The manager checks rules against the nodes alone.
    const check = (rules: ProxmoxRule[]): string[] =>
      simulate({ ...step.after, resources: [], guests: [], rules }, new Date()).standing().droppedRules;
    return { ...planStep(step, check), before, after };
  });
}

export const callsOf = (plan: readonly PlannedStep[]): Call[] => plan.flatMap(({ calls }) => calls);

/** Why none of the plan may be sent, if it may not. */
export function objectToPlan(
  plan: readonly PlannedStep[],
  target: Target,
  cluster: ProxmoxCluster,
): Objection | undefined {
  const [obstacle] = plan.flatMap(({ obstacles }) => obstacles);
  if (obstacle) return { code: obstacle.code, message: obstacle.message };
  if (!target.writable && callsOf(plan).length > 0) {
    const message =
      'The connection is read-only. Run the commands on a node, or have an administrator turn writing on.';
    return { code: 'read-only', message };
  }
  return refusedCalls(plan, target, cluster)[0];
}

function refusedCalls(
  plan: readonly PlannedStep[],
  { reading }: Target,
  cluster: ProxmoxCluster,
): Objection[] {
  return callsOf(plan).flatMap((call) => objectToCall(call, { ...reading, cluster }) ?? []);
}

/** A script stops at the first command that fails, since each relies on those before it. */
export function commandsOf(
  plan: readonly PlannedStep[],
  target: Target | null,
  cluster: ProxmoxCluster,
): Commands {
  const scripts = plan.map(({ calls, obstacles }) => {
    const [moves, edits] = partition(calls, isMove);
    const maintenance = obstacles.flatMap(({ command }) => command ?? []);
    return [...edits.map(commandOf), ...maintenance, ...moves.map(commandOf)].join(' &&\n');
  });
  const leftOut = plan.flatMap(({ obstacles }) => obstacles.filter(({ command }) => !command));
  const unknown = target
    ? refusedCalls(plan, target, cluster).filter(({ code }) => code === 'not-in-release')
    : [];
  return {
    scripts: scripts.filter(Boolean),
    notes: uniq([...leftOut, ...unknown].map(({ message }) => message)),
    objection: target ? objectToPlan(plan, target, cluster) : undefined,
  };
}
