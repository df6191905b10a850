import type { Files } from '@berth/formats';
import { LIMITS, Refusal, type Cluster, type PreviewRequest, type Step } from '@berth/model';
import { sumBy } from 'es-toolkit';
import { sizeOf, type Size } from './size';

// Effort is counted in visits of one Proxmox resource or rule, each about a quarter of a microsecond.
const MOST_EFFORT_INLINE = 200_000;
const PER_VERDICT = 10;
const PER_EXPORTED_ITEM = 20;
const PER_COMPARED_ITEM = 100;
const PER_IMPORTED_CHARACTER = 0.4;
const AMPLIFIERS = /<(clone|master|resource_set|tag)\b|rsc-pattern/;
const MOST_VALUES_IN_AN_ANSWER = 5_000_000;

/** Whether it would hold up the event loop. */
export function needsWorker(effort: number): boolean {
  return effort > MOST_EFFORT_INLINE;
}

/** To compile a cluster and see where it stands. */
export function effortToCompile(cluster: Cluster): number {
  return perRun({ ...sizeOf(cluster), isRebalanced: false });
}

/** To play the steps, and then take `furtherRuns` from where they end. */
export function effortToPlay(cluster: Cluster, steps: readonly Step[] = [], furtherRuns = 0): number {
  const size = sizeOf(cluster, steps);
  const editing = (sumBy(steps, ({ changes }) => changes.length) * size.items) / 20;
  return (Math.max(1, steps.length) + furtherRuns) * perRun(size) + editing;
}

function perRun({ manager, nodes, items, reach, isRebalanced, cloned, cloneMax }: Size): number {
  // A node counts for several items, since each run weighs and reports its load.
  const visits = 10 * nodes + items;
  // Each rebalancing move weighs every resource on every node.
  if (manager === 'proxmox') return visits * (isRebalanced ? 20 * nodes : 1);
  // Pacemaker scores everything on every node, and weighs the instances of a clone against each other.
  const instances = Math.max(nodes, cloneMax);
  return (visits + reach + cloned * instances) * (6 + nodes / 4) + (cloned * instances ** 2) / 4;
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
  return values + (cluster.manager === 'pacemaker' ? times * moved * nodes * effortToCompile(cluster) : 0);
}

export function effortToExport(cluster: Cluster): number {
  return sizeOf(cluster).items * PER_EXPORTED_ITEM;
}

export function effortToCompare(cluster: Cluster): number {
  return sizeOf(cluster).items * PER_COMPARED_ITEM;
}

export function effortToImport(files: Files): number {
  const texts = Object.values(files);
  const characters = sumBy(texts, ({ length }) => length);
  // Files past the limit are refused at once, so they need not be copied to a worker first.
  if (characters > LIMITS.importBytes) return 0;
  const reading = characters * PER_IMPORTED_CHARACTER;
  // One line can stand for any number of clone instances, scores or pairs.
  return needsWorker(reading) || !texts.some((text) => AMPLIFIERS.test(text)) ? reading : Infinity;
}
