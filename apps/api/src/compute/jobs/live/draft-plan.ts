import type { Simulation } from '@berth/engine';
import { Refusal, type Objection, type ProxmoxCluster, type ProxmoxRule, type Step } from '@berth/model';
import { commandOf, isMove, objectToCall, planStep, type Call, type Plan } from '@berth/proxmox';
import { partition, sumBy, uniq } from 'es-toolkit';
import type { ConnectionEntity } from '../../../connections/connection.entity';
import type { Commands } from '../../../connections/connection.schemas';
import { proxmoxOf, simulateNow } from './states';

/** Each change takes a read and a write on the cluster. */
const MOST_CHANGES = 1000;

export type Target = Pick<ConnectionEntity, 'writable' | 'reading'>;

export function planDraft(start: Simulation, steps: readonly Step[]): Plan[] {
  if (sumBy(steps, ({ changes }) => changes.length) > MOST_CHANGES)
    throw new Refusal('past-limit', `At most ${MOST_CHANGES} changes go to a live cluster at a time.`);
  let state = start;
  return steps.map(({ changes }) => {
    const before = proxmoxOf(state);
    state = state.step(changes, { now: new Date() }).next;
    const after = proxmoxOf(state);
    // The manager checks rules against the nodes alone.
    const check = (rules: ProxmoxRule[]): string[] =>
      simulateNow({ ...after, resources: [], guests: [], rules }).standing().droppedRules;
    return planStep({ before, changes, after }, check);
  });
}

const callsOf = (plans: readonly Plan[]): Call[] => plans.flatMap(({ calls }) => calls);

/** Why nothing may be sent, if that is so. */
export function objectToPlans(
  plans: readonly Plan[],
  target: Target,
  cluster: ProxmoxCluster,
): Objection | undefined {
  const [obstacle] = plans.flatMap(({ obstacles }) => obstacles);
  if (obstacle) return { code: obstacle.code, message: obstacle.message };
  if (!target.writable && callsOf(plans).length > 0) {
    const message =
      'The connection is read-only. Run the commands on a node, or have an administrator turn writing on.';
    return { code: 'read-only', message };
  }
  return refusedCalls(plans, target, cluster)[0];
}

function refusedCalls(plans: readonly Plan[], { reading }: Target, cluster: ProxmoxCluster): Objection[] {
  return callsOf(plans).flatMap((call) => objectToCall(call, { ...reading, cluster }) ?? []);
}

/** A script stops at the first command that fails, since each relies on those before it. */
export function commandsOf(plans: readonly Plan[], target: Target | null, cluster: ProxmoxCluster): Commands {
  const scripts = plans.map(({ calls, obstacles }) => {
    const [moves, edits] = partition(calls, isMove);
    const maintenance = obstacles.flatMap(({ command }) => command ?? []);
    return [...edits.map(commandOf), ...maintenance, ...moves.map(commandOf)].join(' &&\n');
  });
  const leftOut = plans.flatMap(({ obstacles }) => obstacles.filter(({ command }) => !command));
  const unknown = target
    ? refusedCalls(plans, target, cluster).filter(({ code }) => code === 'not-in-release')
    : [];
  return {
    scripts: scripts.filter(Boolean),
    notes: uniq([...leftOut, ...unknown].map(({ message }) => message)),
    objection: target ? objectToPlans(plans, target, cluster) : undefined,
  };
}
