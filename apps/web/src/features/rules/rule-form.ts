import { proxmoxRuleSchema, type Change, type ProxmoxCluster, type ProxmoxRule } from '@berth/model';
import { isEqual, mapValues } from 'es-toolkit';
import { allRules, labelOf } from '../../cluster';
import { freeName } from '../../ui';
import type { Priorities } from './priorities';

/** The kinds of Proxmox rule as people think of them. `ending` finishes a suggested name. */
export const RULE_KINDS = {
  location: { label: 'Location', ending: 'home', hasNodes: true },
  avoid: { label: 'Avoid', ending: 'away', hasNodes: true },
  together: { label: 'Together', ending: 'together', hasNodes: false },
  separate: { label: 'Separate', ending: 'apart', hasNodes: false },
};
export type RuleKind = keyof typeof RULE_KINDS;

/** Holds the fields of every kind, so that trying another kind loses nothing. */
export interface RuleForm {
  id: string;
  kind: RuleKind;
  resources: string[];
  nodes: Priorities;
  strict: boolean;
  enabled: boolean;
  comment: string;
}

export const hasNodes = (kind: RuleKind): boolean => RULE_KINDS[kind].hasNodes;

export function kindOf(rule: ProxmoxRule): RuleKind {
  if (rule.type === 'colocation') return rule.affinity;
  return rule.affinity === 'negative' ? 'avoid' : 'location';
}

export function formOf(rule: ProxmoxRule): RuleForm {
  const { id, resources, enabled, comment = '' } = rule;
  const { nodes, strict } = rule.type === 'location' ? rule : { nodes: {}, strict: false };
  return { id, kind: kindOf(rule), resources, nodes, strict, enabled, comment };
}

/** Undefined while the form is incomplete. */
export function ruleOf({ kind, nodes, strict, comment, ...common }: RuleForm): ProxmoxRule | undefined {
  const body = {
    location: { type: 'location', nodes, strict },
    avoid: { type: 'location', nodes: mapValues(nodes, () => 0), strict, affinity: 'negative' },
    together: { type: 'colocation', affinity: 'together' },
    separate: { type: 'colocation', affinity: 'separate' },
  }[kind];
  return proxmoxRuleSchema.safeParse({ ...common, ...body, ...(comment && { comment }) }).data;
}

/** What turns the rule that was opened into the form's. Members are added and removed one by one, if that is all. */
export function changesFor(form: RuleForm, original: ProxmoxRule | undefined): Change[] {
  const rule = ruleOf(form);
  if (!rule) return [];
  if (!original) return [{ op: 'put-rule', rule }];
  if (!isEqual({ ...formOf(original), resources: [] }, { ...form, resources: [] }))
    return [{ op: 'put-rule', rule }];

  const [had, has] = [new Set(original.resources), new Set(rule.resources)];
  const { id } = rule;
  return [
    ...[...has]
      .filter((one) => !had.has(one))
      .map((resource): Change => ({ op: 'add-rule-member', id, resource })),
    ...[...had]
      .filter((one) => !has.has(one))
      .map((resource): Change => ({ op: 'remove-rule-member', id, resource })),
  ];
}

/** A name such as `db-primary-home`, so that a rule can be previewed before anyone has thought of one. */
export function suggestId({ kind, resources: [first] }: RuleForm, cluster: ProxmoxCluster): string {
  const stem = (first ? labelOf(cluster, first) : '')
    .replaceAll(/[^\w]+/g, '-')
    .replaceAll(/^[^A-Za-z]+|-$/g, '')
    .slice(0, 32);
  return freeName(
    `${stem || 'rule'}-${RULE_KINDS[kind].ending}`,
    allRules(cluster).map(({ id }) => id),
  );
}
