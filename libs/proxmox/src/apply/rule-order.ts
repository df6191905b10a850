import type { Edit, ProxmoxRule } from '@berth/model';
import { groupBy } from 'es-toolkit';

/** The ids of the rules that the manager would drop from this set. */
export type RuleCheck = (rules: ProxmoxRule[]) => readonly string[];

/** Orders edits so that Proxmox, which checks each one by itself, finds no conflict on the way. */
export function orderRuleEdits(
  rules: readonly ProxmoxRule[],
  edits: readonly Edit<ProxmoxRule>[],
  check: RuleCheck,
): Edit<ProxmoxRule>[] {
  if (edits.length === 0) return [];
  const familyOf = families([...rules, ...edits.flatMap(({ after }) => after ?? [])]);
  const related = groupBy(rules, familyOf);
  return Object.entries(groupBy(edits, ({ before, after }) => familyOf((before ?? after)!))).flatMap(
    ([family, familyEdits]) => orderWithinFamily(related[family] ?? [], familyEdits, check),
  );
}

/** Only rules that are linked through their members can conflict, so each such family is checked alone. */
function families(rules: readonly ProxmoxRule[]): (rule: ProxmoxRule) => string {
  const parents = new Map<string, string>();
  const rootOf = (key: string): string => {
    let root = key;
    while (parents.has(root)) root = parents.get(root)!;
    if (root !== key) parents.set(key, root);
    return root;
  };
  for (const { id, resources } of rules) {
    for (const member of resources)
      if (rootOf(member) !== rootOf(id)) parents.set(rootOf(member), rootOf(id));
  }
  return ({ id }) => `of ${rootOf(id)}`;
}

/**
 * Deletions go first: taking a rule away moves nothing. Where edits block one another, as when two
 * rules swap members, one rule is disabled until its turn comes.
 */
function orderWithinFamily(
  rules: readonly ProxmoxRule[],
  edits: readonly Edit<ProxmoxRule>[],
  check: RuleCheck,
): Edit<ProxmoxRule>[] {
  const current = new Map(rules.map((rule) => [rule.id, rule]));
  const ordered: Edit<ProxmoxRule>[] = [];
  const put = (after: ProxmoxRule): void => {
    ordered.push({ before: current.get(after.id), after });
    current.set(after.id, after);
  };

  // A rule cannot change its type, so it is deleted and made again.
  for (const { before, after } of edits) {
    if (!before || before.type === after?.type) continue;
    ordered.push({ before });
    current.delete(before.id);
  }

  const pending = edits.flatMap(({ after }) => after ?? []);
  const dropsWith = (added: ProxmoxRule[]): readonly string[] =>
    check([...new Map([...current, ...added.map((rule) => [rule.id, rule] as const)]).values()]);
  const droppedAnyway = new Set(pending.length > 1 ? dropsWith(pending) : []);
  const waiting = new Set(pending.map(({ id }) => id));
  const fits = (rule: ProxmoxRule): boolean =>
    dropsWith([rule]).every((id) => droppedAnyway.has(id) || (id !== rule.id && waiting.has(id)));

  while (pending.length > 0) {
    const index = pending.length === 1 ? 0 : pending.findIndex(fits);
    const blocker = index < 0 && pending.map(({ id }) => current.get(id)).find((rule) => rule?.enabled);
    if (blocker) {
      put({ ...blocker, enabled: false });
    } else {
      const [next] = pending.splice(Math.max(index, 0), 1);
      waiting.delete(next!.id);
      put(next!);
    }
  }
  return ordered;
}
