import type { Simulation } from '@berth/engine';
import type { Change, Trouble } from '@berth/model';
import { partition, uniq, uniqBy } from 'es-toolkit';
import { withShare, type SolverContext } from '../context';
import { ruleNamed } from '../edits';
import { concessions } from '../feasibility/concessions';
import { nodesIn } from '../nodes';
import { replay, type Instruction } from '../plan';
import { lacksQuorum, rulesBehind, troublesOf } from '../troubles';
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

const ADD_QUORUM_DEVICE: Instruction = {
  text: 'Set up a quorum device with one vote.',
  changes: [{ op: 'set-options', options: { 'quorum-device-votes': 1 } }],
};

/** The most thorough ways to keep an event from causing trouble, the mildest first. Each is tried on the engine. */
export function preventions(
  settled: Simulation,
  event: readonly Change[],
  context: SolverContext,
): Prevention[] {
  const struck = settled.step(event, { now: context.now });
  const troubles = troublesOf(struck.next);
  const attempt = (plan: Instruction[]): Prevention | undefined => {
    const done = context.budget.isSpent ? undefined : replay(settled, plan, context);
    if (!done?.settles) return undefined;
    const left = troublesOf(done.end.step(event, { now: context.now }).next);
    return lacksQuorum(left) ? undefined : { plan, end: done.end, moves: done.moves.length, left };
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
    for (const edit of concessions(settled.cluster, id, nodes, troubled)) {
      const tried = attempt([...before, edit]);
      if (tried && tried.left.length < left) return tried;
    }
    return undefined;
  };

  const alone = rules.slice(0, MOST_RULES_ALONE).flatMap((id) => giveWay(id, [], troubles.length) ?? []);
  // Unrelated troubles each need a concession of their own.
  let combined: Prevention | undefined;
  for (const id of rules) {
    const left = combined?.left.length ?? troubles.length;
    if (left > 0) combined = giveWay(id, combined?.plan ?? [], left) ?? combined;
  }
  const found = [attempt(bestPlanOf(rescued)), combined, ...alone]
    .filter((one) => one !== undefined)
    .filter(({ left }) => left.length < troubles.length);
  const least = Math.min(...found.map(({ left }) => left.length));
  const best = found.filter(({ left }) => left.length === least);
  return uniqBy(best, ({ plan }) => plan.map(({ text }) => text).join());
}
