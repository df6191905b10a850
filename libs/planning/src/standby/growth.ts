import type { Simulation } from '@berth/engine';
import { countOf, isTooFull, LIMITS, listOf, Refusal, type Change, type ClusterNode } from '@berth/model';
import { omit, sortBy } from 'es-toolkit';
import { settle, type Context } from '../context';
import { claimName } from '../edits';
import { nodesOf, nodesUp } from '../nodes';
import { toPlan, type Instruction } from '../plan';
import { failureSimulator, type SimulatedFailure } from '../resilience/scenario';
import { countScenarios } from '../resilience/sweep';
import { describeUnproven, isLost } from '../resilience/verdict';
import { combinations, countCombinations } from '../sets';
import { allocatable } from './amounts';
import { findObstacle } from './obstacle';
import type { Growth, NodePool, StandbySettings } from './schema';
import { maximumOf } from './standby';

export interface GrowthQuestion {
  pool: NodePool;
  settings: StandbySettings;
  failures?: number;
  warningLevel?: number;
}

/** The fewest nodes, each like the pool's smallest, with which any failures strand nothing and fill no node. */
export function findGrowth(simulation: Simulation, question: GrowthQuestion, context: Context): Growth {
  const { pool, settings, failures = 1 } = question;
  countScenarios(simulation.cluster, { failures });
  const settled = settle(simulation, context);
  const members = nodesOf(settled.cluster).filter(({ name }) => pool.nodes.includes(name));
  const [model] = sortBy(members, [
    (node) => allocatable(node).bytes ?? Infinity,
    (node) => allocatable(node).millicores ?? Infinity,
  ]);
  if (!model)
    throw new Refusal('empty-pool', `Pool ${pool.name} has no node to model further ones on. Add one to it.`);

  const taken = new Set(nodesOf(settled.cluster).map(({ name }) => name));
  const blank = {
    ...toPlan([]),
    add: null,
    exceedsMaximum: false,
    rules: [],
    unsupported: settled.standing().unsupported,
  };
  const { hazards } = settled.standing();
  if (hazards.length > 0) {
    const message = ['Further nodes do not help.', ...hazards.map((hazard) => hazard.message)].join(' ');
    return { ...blank, outcome: 'useless', message };
  }
  const added: string[] = [];
  let suspect: string[] | undefined;
  while (taken.size <= LIMITS.nodes) {
    const step = addNodes(added, model);
    const grown = settled.step(step.changes, { now: context.now }).next;
    const weakness = findWeakness(grown, suspect, question, added.length, context);
    if (weakness === 'timed-out') break;
    if (weakness === 'none' || weakness === 'none-of-known-size') {
      const unproven = describeUnproven(grown.standing());
      if (unproven && added.length === 0) return { ...blank, outcome: 'unknown', message: unproven };
      const exceedsMaximum = added.length > 0 && members.length + added.length > maximumOf(pool, settings);
      const doubt =
        weakness === 'none' ? '' : ' Some sizes are unknown, so the nodes may be fuller than Berth can tell.';
      const least = `It takes at least ${countOf(added.length, 'further node')} like ${model.name}. ${unproven}`;
      const message = (unproven ? least : describeSuccess(added.length, model.name, failures)) + doubt;
      const plan = toPlan(added.length > 0 ? [step] : []);
      return {
        ...blank,
        ...plan,
        outcome: added.length > 0 ? 'add' : 'enough',
        add: added.length,
        exceedsMaximum,
        message,
      };
    }
    suspect = weakness.scenario.nodes;
    const obstacle = findObstacle(weakness, added);
    if (obstacle) return { ...blank, ...obstacle, outcome: 'useless' };
    added.push(claimName(`${pool.name.replaceAll(/[._]/g, '-')}-new-${added.length + 1}`, taken));
  }
  const limit = context.budget.isSpent
    ? 'The time limit came first'
    : `A cluster has at most ${LIMITS.nodes} nodes`;
  return {
    ...blank,
    outcome: 'unknown',
    message: `${limit}. It takes at least ${countOf(added.length, 'further node')}.`,
  };
}

function addNodes(names: string[], model: ClusterNode): Instruction {
  const size =
    'utilization' in model ? { utilization: model.utilization } : { cpus: model.cpus, memory: model.memory };
  const attributes = omit(model.attributes, ['standby', 'maintenance']);
  return {
    text: `Add ${listOf(names)}, as large as ${model.name}.`,
    changes: names.map((name): Change => ({ op: 'add-node', node: { name, attributes, ...size } })),
  };
}

/** A failure that is not survived with room to spare. The one found with a node fewer is tried first. */
function findWeakness(
  grown: Simulation,
  suspect: string[] | undefined,
  { failures = 1, warningLevel }: GrowthQuestion,
  added: number,
  context: Context,
): SimulatedFailure | 'none' | 'none-of-known-size' | 'timed-out' {
  const fail = failureSimulator(grown, context, warningLevel);
  const up = nodesUp(grown.cluster);
  const size = Math.min(failures, up.length);
  const total = countCombinations(up.length, size);
  let [done, isSized] = [0, true];
  for (const candidates of [suspect ? [suspect] : [], combinations(up, size)]) {
    for (const nodes of candidates) {
      if (context.budget.isSpent) return 'timed-out';
      context.budget.report({
        stage: `Trying ${countOf(added, 'further node')}`,
        done: Math.min(done++, total),
        total,
      });
      const failure = fail(nodes);
      if (isLost(failure.scenario.grade) || isTooFull(failure.scenario.fit)) return failure;
      isSized &&= failure.scenario.fit === 'fits';
    }
  }
  return isSized ? 'none' : 'none-of-known-size';
}

function describeSuccess(count: number, model: string, failures: number): string {
  const survives = `every resource survives any ${failures === 1 ? 'one failure' : `${failures} failures`}, and no node passes the warning level.`;
  return count === 0
    ? `No further node is needed: ${survives}`
    : `With ${countOf(count, 'further node')} like ${model}, ${survives}`;
}
