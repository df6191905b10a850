import type { Edit, ProxmoxRule } from '@berth/model';

/** The ids of the rules that the manager would drop from this set. */
export type RuleCheck = (rules: ProxmoxRule[]) => readonly string[];

/**
 * Orders edits so that Proxmox, which checks each one by itself, finds no conflict on the way.
 * Deletions go first: taking a rule away moves nothing. Where edits block one another, as when two
 * rules swap members, one rule is disabled until its turn comes.
 */
export function orderRuleEdits(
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
