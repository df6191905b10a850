import { Refusal, type Cluster, type PreviewRequest, type Step } from '@berth/model';
import { sumBy } from 'es-toolkit';

/** Any request that plays steps, and reports on some resources in detail. */
export interface Demand extends Partial<Omit<PreviewRequest, 'steps' | 'motion'>> {
  steps?: Step[];
  resources?: string[];
  /** Given in an export, which writes out every item. */
  withSecrets?: boolean;
  motion?: string[] | boolean;
}

// Effort is counted in visits of one Proxmox resource or rule, each about a quarter of a microsecond.
const MOST_EFFORT_INLINE = 200_000;
const PACEMAKER_FACTOR = 10;
const PER_VERDICT = 10;
const PER_EXPORTED_ITEM = 20;
const MOST_VALUES_IN_AN_ANSWER = 5_000_000;

/** Whether a request could hold up the event loop. Refuses one whose answer would be too large to send. */
export function isHeavy(cluster: Cluster, demand: Demand): boolean {
  const { steps = [], include = [], explain = [], resources = [], motion } = demand;
  const [nodes, size] = [cluster.nodes.length, cluster.resources.length];
  const runs = Math.max(1, steps.length);

  const detailed = explain.length + resources.length + (Array.isArray(motion) ? motion.length : 0);
  const listed = (include.includes('placement') ? size : 0) + (include.includes('scores') ? size * nodes : 0);
  const values = runs * (listed + detailed * nodes * PER_VERDICT);
  if (values > MOST_VALUES_IN_AN_ANSWER) {
    throw new Refusal(
      'answer-too-large',
      'The answer would be too large. Ask for fewer steps, or include less.',
    );
  }

  const items = size + cluster.rules.length;
  const editing = (sumBy(steps, ({ changes }) => changes.length) * items) / 20;
  const exporting = demand.withSecrets === undefined ? 0 : items * PER_EXPORTED_ITEM;
  // Pacemaker's motion check can take a run for each node.
  const checked = motion === true ? resources.length : motion ? runs * motion.length : 0;
  const trials = cluster.manager === 'pacemaker' ? checked * nodes : 0;
  return (runs + trials) * items * perItem(cluster) + editing + exporting + values > MOST_EFFORT_INLINE;
}

function perItem(cluster: Cluster): number {
  if (cluster.manager === 'pacemaker') return PACEMAKER_FACTOR;
  // Each rebalancing move weighs every resource on every node.
  return cluster.options['auto-rebalance'] ? 20 * cluster.nodes.length : 1;
}
