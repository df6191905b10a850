import type { Simulation, Transition } from '@berth/engine';
import type { Change, Outcome, Trouble } from '@berth/model';
import { intersection, isSubset, partition, sumBy, uniq, uniqBy } from 'es-toolkit';
import { withShare, type Context, type SolverContext } from '../context';
import { ruleNamed, turnFailbackOff } from '../edits';
import { concessions } from '../feasibility/concessions';
import { exposedGuests } from '../guests/exposure';
import { roomiestMoves } from '../guests/moves';
import { strictRules } from '../guests/strict-rules';
import { nodesIn } from '../nodes';
import { replay, type Instruction } from '../plan';
import { lacksQuorum, resourcesIn, rulesBehind, troublesOf } from '../troubles';
import { bestPlanOf, rescueAfter } from './rescue';

/** Steps to take now, so that an event leaves less in trouble. */
export interface Prevention {
  plan: Instruction[];
  /** The cluster after the plan, and before the event. */
  end: Simulation;
  moves: number;
  left: Trouble[];
}

const MOST_RULES_ALONE = 6;
const MOST_TARGETS_TRIED = 3;

const ADD_QUORUM_DEVICE: Instruction = {
  text: 'Set up a quorum device with one vote.',
  changes: [{ op: 'set-options', options: { 'quorum-device-votes': 1 } }],
};

/** A resource in error waits for an administrator, a stranded one for a node, and one that stays still runs. */
const HARM: Record<Trouble['kind'], number> = { error: 3, stranded: 2, 'on-maintenance-node': 1 };

const harmOf = (troubles: readonly Trouble[]): number => sumBy(troubles, ({ kind }) => HARM[kind]);

/** The most thorough ways to keep an event from causing trouble, the mildest first. Each is tried on the engine. */
export function preventions(
  settled: Simulation,
  event: readonly Change[],
  context: SolverContext,
): Prevention[] {
  const struck = settled.step(event, { now: context.now });
  const steered = aroundHardware(settled, event, struck.outcome, context);
  if (!steered) return byGivingWay(settled, event, struck, context);
  const further = byGivingWay(steered.end, event, steered.end.step(event, { now: context.now }), context);
  return further.length > 0 ? further.map((next) => joined(steered, next)) : [steered];
}

/** Keeps the manager from moves and starts that the guests' hardware would make fail, as far as that helps. */
export function aroundHardware(
  settled: Simulation,
  event: readonly Change[],
  { troubles, quorate }: Outcome,
  context: Context,
): Prevention | undefined {
  if (troubles.length === 0 || !quorate || !settled.guests) return undefined;
  let best: Prevention = { plan: [], end: settled, moves: 0, left: troubles };
  const adopt = (steps: Instruction[]): boolean => {
    const tried = tryBefore(best.end, steps, event, context);
    if (!tried || harmOf(tried.left) >= harmOf(best.left)) return false;
    best = joined(best, tried);
    return true;
  };

  const troubled = troubles.map(({ resource }) => resource);
  const { text, changes } = strictRules(settled, intersection(exposedGuests(settled), troubled), context);
  if (changes.length > 0) adopt([{ text: `${text} The manager then makes no attempt that fails.`, changes }]);

  // Once the manager retries a move, it takes no command for that guest, so a move by hand has to come first.
  const { retrying = [] } = best.end.step(event, { now: context.now }).outcome;
  for (const id of retrying) {
    const moves = roomiestMoves(best.end, id).slice(0, MOST_TARGETS_TRIED);
    if (!moves.some((move) => adopt([move]))) moves.some((move) => adopt([turnFailbackOff(id), move]));
  }
  return best.plan.length > 0 ? best : undefined;
}

function joined(first: Prevention, next: Prevention): Prevention {
  return { ...next, plan: [...first.plan, ...next.plan], moves: first.moves + next.moves };
}

/** How an event goes if a plan is carried out first. Nothing if the plan is refused, or quorum is lost all the same. */
export function tryBefore(
  settled: Simulation,
  plan: Instruction[],
  event: readonly Change[],
  context: Context,
): Prevention | undefined {
  const done = context.budget.isSpent ? undefined : replay(settled, plan, context);
  if (!done?.settles) return undefined;
  const left = done.end.step(event, { now: context.now }).outcome.troubles;
  return lacksQuorum(left) ? undefined : { plan, end: done.end, moves: done.moves.length, left };
}

function byGivingWay(
  settled: Simulation,
  event: readonly Change[],
  struck: Transition,
  context: SolverContext,
): Prevention[] {
  const troubles = troublesOf(struck.next);
  const all = struck.outcome.troubles;
  // To trade a stranded resource for one in error prevents nothing.
  const failing = resourcesIn(all, 'error');
  const attempt = (plan: Instruction[]): Prevention | undefined => {
    const tried = tryBefore(settled, plan, event, context);
    return tried && (lacksQuorum(all) || isSubset(failing, resourcesIn(tried.left, 'error')))
      ? tried
      : undefined;
  };
  if (lacksQuorum(troubles)) {
    const { cluster } = settled;
    const lacksDevice = cluster.manager === 'proxmox' && cluster.options['quorum-device-votes'] === 0;
    const withDevice = lacksDevice ? attempt([ADD_QUORUM_DEVICE]) : undefined;
    return withDevice ? [withDevice] : [];
  }
  if (troubles.length === 0) return [];

  const rescued = rescueAfter(struck, withShare(context, 1 / 2));
  const nodes = nodesIn(struck.next.cluster, 'online');
  const troubled = troubles.map(({ resource }) => resource);
  const named = uniq([...rulesBehind(troubles), ...rescued.contradictions.flatMap((found) => found.rules)]);
  // A further node costs less than a separation that is given up, so location rules come first.
  const rules = partition(named, (id) => ruleNamed(settled.cluster, id)?.type === 'location').flat();
  const giveWay = (id: string, before: Instruction[], left: number): Prevention | undefined => {
    for (const edit of concessions(settled, id, nodes, troubled)) {
      const tried = attempt([...before, edit]);
      if (tried && tried.left.length < left) return tried;
    }
    return undefined;
  };

  const alone = rules.slice(0, MOST_RULES_ALONE).flatMap((id) => giveWay(id, [], all.length) ?? []);
  // Unrelated troubles each need a concession of their own.
  let combined: Prevention | undefined;
  for (const id of rules) {
    const left = combined?.left.length ?? all.length;
    if (left > failing.length) combined = giveWay(id, combined?.plan ?? [], left) ?? combined;
  }
  const found = [attempt(bestPlanOf(rescued)), combined, ...alone]
    .filter((one) => one !== undefined)
    .filter(({ left }) => left.length < all.length);
  const least = Math.min(...found.map(({ left }) => left.length));
  const best = found.filter(({ left }) => left.length === least);
  return uniqBy(best, ({ plan }) => plan.map(({ text }) => text).join());
}
