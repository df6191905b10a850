import type { Simulation } from '@berth/engine';
import { listOf, ruleMembers, type Move } from '@berth/model';
import { countBy, uniq } from 'es-toolkit';
import type { Context } from '../context';
import { rulesOf } from '../edits';
import { concessions } from '../feasibility/concessions';
import { nodesIn } from '../nodes';
import type { Instruction } from '../plan';
import { isRestart } from '../resilience/scenario';
import { alternatives, type Check } from './observation';

export const endlessMovement: Check = ({ simulation }, context) => {
  const moves = endlessMoves(simulation, context);
  if (!moves) return [];
  const counts = countBy(moves, ({ resource }) => resource);
  const looping = moves.filter(({ resource }) => counts[resource]! > 1);
  const restless = looping.length > 0 ? looping : moves;
  const resources = uniq(restless.map(({ resource }) => resource));
  const restarting = uniq(restless.filter(isRestart).map(({ resource }) => resource));
  const involved = rulesOf(simulation.cluster).filter(
    (rule) => rule.enabled && ruleMembers(rule).some((id) => resources.includes(id)),
  );
  const rules = uniq([
    ...restless.flatMap(({ reason }) => reason.rules ?? []),
    ...involved.map(({ id }) => id),
  ]);
  const rebalanced = uniq(
    restless.flatMap(({ resource, reason }) => (reason.code === 'auto-rebalance' ? [resource] : [])),
  );
  const nodes = nodesIn(simulation.cluster, 'online');
  return [
    {
      code: 'does-not-settle',
      title: 'The cluster does not settle',
      message:
        `The manager would keep moving ${listOf(resources)} for ever.` +
        (restarting.length > 0 ? ` Each move restarts ${listOf(restarting)}.` : ''),
      rules,
      resources,
      *proposals() {
        if (rebalanced.length > 0) yield [exemptFromRebalancing(rebalanced)];
        for (const id of rules) yield* alternatives(concessions(simulation, id, nodes, resources));
      },
      isCured: ({ end }, later) => !endlessMoves(end, later),
    },
  ];
};

function exemptFromRebalancing(resources: string[]): Instruction {
  return {
    text: `Turn automatic rebalancing off for ${listOf(resources)}.`,
    changes: resources.map((resource) => ({
      op: 'set-resource',
      resource,
      settings: { autoRebalance: false },
    })),
  };
}

/** The moves of a loop, if there is one. A Pacemaker step is one run, so there a loop shows over several. */
function endlessMoves(start: Simulation, { now, budget }: Context): Move[] | undefined {
  const seen = new Set<string>();
  const moves: Move[] = [];
  let state = start;
  do {
    const { outcome, next } = state.step([], { now });
    moves.push(...outcome.moves);
    if (!outcome.settles) return moves;
    if (!outcome.laterMoves?.length) return undefined;
    if (seen.size === seen.add(JSON.stringify(next.placement())).size) return moves;
    state = next;
  } while (!budget.isSpent);
  return undefined;
}
