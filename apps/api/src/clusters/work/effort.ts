import { itemsOf, Refusal, type Cluster, type PreviewRequest, type Step } from '@berth/model';
import { sumBy } from 'es-toolkit';

// Effort is counted in visits of one Proxmox resource or rule, each about a quarter of a microsecond.
const MOST_EFFORT_INLINE = 200_000;
const PER_VERDICT = 10;
const PER_EXPORTED_ITEM = 20;
const PER_COMPARED_ITEM = 100;
const PER_IMPORTED_CHARACTER = 0.4;
const MOST_VALUES_IN_AN_ANSWER = 5_000_000;

/** Whether it would hold up the event loop. */
export function needsWorker(effort: number): boolean {
  return effort > MOST_EFFORT_INLINE;
}

/** To compile a cluster and see where it stands. */
export function effortToCompile(cluster: Cluster): number {
  // Pacemaker scores every resource on every node.
  return countItems(cluster) * (cluster.manager === 'pacemaker' ? 6 + cluster.nodes.length / 4 : 1);
}

export function effortToRun(cluster: Cluster): number {
  if (cluster.manager === 'pacemaker') return effortToCompile(cluster);
  // Each rebalancing move weighs every resource on every node.
  return effortToCompile(cluster) * (cluster.options['auto-rebalance'] ? 20 * cluster.nodes.length : 1);
}

export function effortToPlay(cluster: Cluster, steps: readonly Step[] = []): number {
  const editing = (sumBy(steps, ({ changes }) => changes.length) * countItems(cluster)) / 20;
  return Math.max(1, steps.length) * effortToRun(cluster) + editing;
}

export interface Details {
  /** How many placements and score tables, explanations and motion checks the answer has. */
  include?: PreviewRequest['include'];
  explained: number;
  moved: number;
}

/** To give the details `times` over. Refuses an answer that would be too large to send. */
export function effortToDetail(cluster: Cluster, details: Details, times = 1): number {
  const { include = [], explained, moved } = details;
  const [nodes, size] = [cluster.nodes.length, cluster.resources.length];
  const listed = (include.includes('placement') ? size : 0) + (include.includes('scores') ? size * nodes : 0);
  const values = times * (listed + (explained + moved) * nodes * PER_VERDICT);
  if (values > MOST_VALUES_IN_AN_ANSWER) {
    throw new Refusal(
      'answer-too-large',
      'The answer would be too large. Ask for fewer steps, or include less.',
    );
  }
  // Pacemaker's motion check can take a run for each node.
  return values + (cluster.manager === 'pacemaker' ? times * moved * nodes * effortToRun(cluster) : 0);
}

export function effortToExport(cluster: Cluster): number {
  return countItems(cluster) * PER_EXPORTED_ITEM;
}

export function effortToCompare(cluster: Cluster): number {
  return countItems(cluster) * PER_COMPARED_ITEM;
}

export function effortToImport(characters: number): number {
  return characters * PER_IMPORTED_CHARACTER;
}

/** A node counts for several, since each run weighs and reports its load. */
function countItems(cluster: Cluster): number {
  const { nodes, resources, rules } = cluster;
  return 10 * nodes.length + resources.length + rules.length + itemsOf(cluster, 'guests').length;
}
