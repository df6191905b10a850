import { compareText, listOf, ruleMembers, type Change, type Rule } from '@berth/model';
import { difference, groupBy, omit, uniq } from 'es-toolkit';
import { deleteRule } from '../edits';
import type { Instruction } from '../plan';
import type { Check } from './observation';

/** Location rules that differ only in their members, and any other rules that say the very same. */
export const equalRules: Check = ({ simulation: { cluster } }) => {
  const rules: readonly Rule[] = cluster.rules;
  const known = new Set(cluster.resources.map(({ id }) => id));
  const alike = groupBy(
    rules.filter((rule) => rule.enabled),
    meaningOf,
  );
  return Object.values(alike)
    .filter((rules) => rules.length > 1)
    .map((rules) => {
      const ids = rules.map(({ id }) => id);
      const resources = uniq(rules.flatMap(ruleMembers));
      const [first, ...others] = rules as [Rule, ...Rule[]];
      return {
        code: 'equal-rules',
        title: `${listOf(ids, 3)} could be one rule`,
        message: first.type === 'location' ? 'They differ only in their members.' : 'They say the same.',
        rules: ids,
        resources,
        proposals: () => [
          [
            merge(
              first,
              others,
              resources.filter((id) => known.has(id)),
            ),
          ],
        ],
      };
    });
};

function meaningOf(rule: Rule): string {
  if (rule.type === 'colocation')
    return JSON.stringify([rule.affinity, rule.resources.toSorted(compareText), rule.unknownKeys]);
  if (rule.type !== 'location') return JSON.stringify(omit(rule, ['id', 'comment']));
  const nodes = Object.entries(rule.nodes).sort(([a], [b]) => compareText(a, b));
  return JSON.stringify([nodes, rule.strict, rule.affinity === 'negative', rule.unknownKeys]);
}

function merge(first: Rule, others: Rule[], resources: string[]): Instruction {
  const joined = first.type === 'location' ? difference(resources, first.resources) : [];
  return {
    text: `Merge ${listOf(others.map(({ id }) => id))} into ${first.id}.`,
    changes: [
      ...others.flatMap(({ id }) => deleteRule(id).changes),
      ...joined.map((resource): Change => ({ op: 'add-rule-member', id: first.id, resource })),
    ],
  };
}
