import type { ProxmoxCluster, ProxmoxRule } from '@berth/model';
import { xor } from 'es-toolkit';
import type { Board } from '../board';
import { compileRules, NO_TIES, type Constraints } from './constraints';

/**
 * The constraints of a cluster with the same nodes and resources as an earlier board. Rules bear on each other only
 * through shared members, so just those connected to a changed one are compiled again.
 * Undefined where that will not do: around groups, conflicts and members that the cluster lacks.
 */
export function recompileRules(earlier: Board, cluster: ProxmoxCluster): Constraints | undefined {
  const { constraints, roster, release } = earlier;
  const { options, rules } = earlier.cluster;
  if (options['use-location-rules'] !== cluster.options['use-location-rules']) return undefined;
  if (options.release !== cluster.options.release) return undefined;
  if (rules === cluster.rules) return constraints;
  if (cluster.groups.length > 0 || constraints.unsupported.length > 0) return undefined;

  const dropped = new Set(constraints.droppedRules);
  const connected = new Set<ProxmoxRule>(changedRules(rules, cluster.rules));
  const ties = constraints.ties.slice();
  for (const rule of connected) {
    const members = roster.indexesOf(rule.resources);
    if (dropped.has(rule.id) || members.length < rule.resources.length) return undefined;
    for (const member of members) {
      for (const other of ties[member]!.rules) connected.add(other);
      ties[member] = NO_TIES;
    }
  }
  const part = { ...cluster, rules: cluster.rules.filter((rule) => connected.has(rule)) };
  const { conflicts, unsupported } = compileRules(part, roster, release, ties);
  return conflicts.length + unsupported.length === 0 ? { ...constraints, ties } : undefined;
}

/** Most rules are the same object at the same place, counted from one end or the other. */
function changedRules(before: ProxmoxRule[], after: ProxmoxRule[]): ProxmoxRule[] {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return xor(before.slice(head, before.length - tail), after.slice(head, after.length - tail));
}
