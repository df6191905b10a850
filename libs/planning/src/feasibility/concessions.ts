import { ruleMembers, type Cluster } from '@berth/model';
import { disable, editLocation, ruleNamed, takeOut, widen } from '../edits';
import type { Instruction } from '../plan';

/**
 * Ways to give way on one rule, the mildest first. They are proposals, for the caller to try out.
 * `nodes` are those that are left, and `troubled` the resources that find none.
 */
export function concessions(
  cluster: Cluster,
  id: string,
  nodes: readonly string[],
  troubled: readonly string[],
): Instruction[] {
  const rule = ruleNamed(cluster, id);
  if (!rule) return [];
  if (rule.type === 'location') {
    const further = nodes.filter(
      (node) => Object.hasOwn(rule.nodes, node) === (rule.affinity === 'negative'),
    );
    const loosened = editLocation(cluster, { ...rule, strict: false }, (name) => `Make ${name} non-strict.`);
    return [
      ...further.map((node) => widen(cluster, rule, [node])),
      ...(rule.strict ? [loosened] : []),
      ...(further.length > 1 ? [widen(cluster, rule, further)] : []),
    ];
  }
  const members = ruleMembers(rule);
  const leavers =
    rule.type === 'colocation' && members.length > 2 ? members.filter((one) => troubled.includes(one)) : [];
  return [...leavers.map((member) => takeOut(id, [member])), disable(rule)];
}
