import type { Simulation } from '@berth/engine';
import { acceptedRisks, compareText, Refusal, type Cluster } from '@berth/model';
import { settle, type Context } from '../context';
import { nodesOf, nodesUp } from '../nodes';
import { combinations, countCombinations } from '../sets';
import { failureSimulator } from './scenario';
import { MOST_SCENARIOS, type Resilience, type Scenario, type SweepOptions } from './schema';
import { verdictOf, type Doubts } from './verdict';

/** Nodes that fail together: one node, or all with one value of an attribute. */
interface Domain {
  name: string;
  nodes: string[];
}

/** Settles the cluster, then tries each failure from that state. */
export function sweep(simulation: Simulation, options: SweepOptions, context: Context): Resilience {
  const { failures = 1, by, warningLevel } = options;
  const total = countScenarios(simulation.cluster, options);
  const settled = settle(simulation, context);
  const fail = failureSimulator(settled, context, warningLevel);
  const domains = domainsOf(settled.cluster, by);
  const scenarios: Scenario[] = [];
  const doubts: Doubts[] = [];

  for (const failed of combinations(domains, failures)) {
    if (context.budget.isSpent) break;
    context.budget.report({ stage: 'Trying failures', done: scenarios.length, total });
    const { scenario, outcome } = fail(failed.flatMap(({ nodes }) => nodes).sort(compareText));
    scenarios.push(by ? { ...scenario, values: failed.map(({ name }) => name) } : scenario);
    doubts.push({ assumptions: outcome.assumptions, unsupported: outcome.unsupported });
  }

  const covered = new Set(domains.flatMap(({ nodes }) => nodes));
  const unlabelled = nodesUp(settled.cluster).filter((node) => !covered.has(node));
  const accepted = acceptedRisks(settled.cluster);
  const verdict = verdictOf({ present: settled.standing(), accepted, scenarios, total, doubts }, options);
  return { verdict, scenarios, unlabelled };
}

/** How many scenarios a sweep has. Refuses one that has too many. */
export function countScenarios(cluster: Cluster, { failures = 1, by }: SweepOptions): number {
  const count = countCombinations(domainsOf(cluster, by).length, failures);
  if (count <= MOST_SCENARIOS) return count;
  throw new Refusal(
    'too-many-scenarios',
    `${failures} failures at once make ${count} scenarios. The most is ${MOST_SCENARIOS}.`,
  );
}

function domainsOf(cluster: Cluster, by: string | undefined): Domain[] {
  if (by === undefined) return nodesUp(cluster).map((name) => ({ name, nodes: [name] }));
  const byValue = new Map<string, string[]>();
  for (const { name, state, attributes } of nodesOf(cluster)) {
    if (state === 'offline' || !Object.hasOwn(attributes, by)) continue;
    const value = attributes[by]!.trim();
    byValue.set(value, [...(byValue.get(value) ?? []), name]);
  }
  return Array.from(byValue, ([name, nodes]) => ({ name, nodes })).sort((a, b) =>
    compareText(a.name, b.name),
  );
}
