import type { Simulation } from '@berth/engine';
import { compareText, countOf, listOf, Refusal, type Cluster, type Unsupported } from '@berth/model';
import { settle, type Context } from '../context';
import { nodesIn, nodesOf } from '../nodes';
import { combinations, countCombinations } from '../sets';
import { FailureTrial, isSurvived } from './scenario';
import {
  gradeSchema,
  MOST_SCENARIOS,
  type Resilience,
  type ResilienceVerdict,
  type Scenario,
  type SweepOptions,
} from './schema';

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
  const trial = new FailureTrial(settled, context, warningLevel);
  const domains = domainsOf(settled.cluster, by);
  const scenarios: Scenario[] = [];
  const unsupported = new Map<string, Unsupported>();

  for (const failed of combinations(domains, failures)) {
    if (context.budget.isSpent) break;
    context.budget.report({ stage: 'Trying failures', done: scenarios.length, total });
    const failure = trial.of(failed.flatMap(({ nodes }) => nodes).sort(compareText));
    scenarios.push(by ? { ...failure.scenario, values: failed.map(({ name }) => name) } : failure.scenario);
    for (const item of failure.unsupported) if (!unsupported.has(item.code)) unsupported.set(item.code, item);
  }

  const covered = new Set(domains.flatMap(({ nodes }) => nodes));
  const unlabelled = by ? nodesIn(settled.cluster, 'online').filter((node) => !covered.has(node)) : [];
  const verdict = { ...judge(scenarios, total, options), unsupported: [...unsupported.values()] };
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
  if (by === undefined) return nodesIn(cluster, 'online').map((name) => ({ name, nodes: [name] }));
  const byValue = new Map<string, string[]>();
  // A node in maintenance goes down with its rack too, and takes its vote along.
  for (const { name, state, attributes } of nodesOf(cluster)) {
    if (state === 'offline' || !Object.hasOwn(attributes, by)) continue;
    byValue.set(attributes[by]!, [...(byValue.get(attributes[by]!) ?? []), name]);
  }
  return Array.from(byValue, ([name, nodes]) => ({ name, nodes })).sort((a, b) =>
    compareText(a.name, b.name),
  );
}

function judge(
  scenarios: Scenario[],
  total: number,
  options: SweepOptions,
): Omit<ResilienceVerdict, 'unsupported'> {
  const failed = scenarios.filter((scenario) => !isSurvived(scenario));
  const counts = {
    grade:
      gradeSchema.options.findLast((grade) => scenarios.some((one) => one.grade === grade)) ?? 'survives',
    total,
    notSurvived: failed.length,
    tight: scenarios.filter(({ grade }) => grade === 'tight').length,
    complete: scenarios.length === total,
  };
  const tried = `The time limit came after ${scenarios.length} of ${countOf(total, 'scenario')}.`;
  if (failed.length === 0)
    return { ...counts, message: counts.complete ? describeSurvival(counts, options) : tried };
  return { ...counts, message: describeLosses(failed, total) + (counts.complete ? '' : ` ${tried}`) };
}

function describeSurvival({ total, tight }: { total: number; tight: number }, options: SweepOptions): string {
  const { failures = 1, by = 'node' } = options;
  if (total === 0)
    return options.by ? `Too few online nodes have the attribute ${by}.` : 'Too few nodes are online.';
  const survives = `Every resource survives any ${failures === 1 ? `one ${by} failure` : `${failures} ${by} failures`}`;
  return tight === 0
    ? `${survives}.`
    : `${survives}, but ${tight} of ${total} leave${tight === 1 ? 's' : ''} the cluster tight.`;
}

function describeLosses(failed: Scenario[], total: number): string {
  const [only, ...others] = failed;
  if (only && others.length === 0) {
    const loss = only.grade === 'strands' ? `strands ${listOf(only.stranded, 3)}` : 'loses quorum';
    return `A failure of ${listOf(only.values ?? only.nodes)} ${loss}.`;
  }
  const losses = [
    ...(failed.some(({ grade }) => grade === 'strands') ? ['strand resources'] : []),
    ...(failed.some(({ grade }) => grade === 'loses-quorum') ? ['lose quorum'] : []),
  ];
  return `${failed.length} of ${total} failures ${losses.join(' or ')}.`;
}
