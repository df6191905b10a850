import {
  cibIdSchema,
  isProxmoxRule,
  pacemakerRuleMembers,
  Refusal,
  type DateTest,
  testsOf,
  type ChangeOf,
  type Condition,
  type PacemakerRule,
  type Rule,
  type Test,
} from '@berth/model';
import { isEqual } from 'es-toolkit';
import { narrow } from '../../settings';
import { compilePattern } from '../config/locations';
import type { Draft } from './draft';

export function putRule(draft: Draft, input: Rule): void {
  if (isProxmoxRule(input)) {
    throw new Refusal(
      'wrong-manager',
      `A Pacemaker cluster has no ${input.type} rules. Use scored-${input.type}.`,
    );
  }
  const { kept: _given, ...rule } = input;
  const old = draft.rules.find(rule.id);
  if (!old) draft.requireFreeId(narrow(cibIdSchema, rule.id, 'Pacemaker'));
  const known = new Set(old && pacemakerRuleMembers(old));
  for (const id of pacemakerRuleMembers(rule)) if (!known.has(id)) requireMember(draft, id);

  if (rule.type === 'scored-location') {
    const earlier = old?.type === 'scored-location' ? old : undefined;
    if (rule.node !== undefined && rule.node !== earlier?.node) draft.nodes.get(rule.node);
    if (rule.pattern !== undefined && !compilePattern(rule.pattern))
      throw invalid(rule, 'has a pattern that is not a regular expression');
    const earlierTests = earlier?.clauses?.flatMap(({ when }) => testsOf(when)) ?? [];
    for (const { when } of rule.clauses ?? []) checkCondition(rule, when, earlierTests);
  }
  const [one, other] = pacemakerRuleMembers(rule);
  if (!rule.sets && one === other && rule.type === 'scored-colocation')
    throw invalid(rule, `joins ${one} to itself`);
  draft.putRules.add(rule.id);
  draft.rules.put({ ...rule, ...(old?.kept && old.type === rule.type && { kept: old.kept }) });
}

function invalid({ id }: PacemakerRule, fault: string): Refusal {
  return new Refusal('invalid-rule', `${id} ${fault}.`);
}

function requireMember(draft: Draft, id: string): void {
  if (Object.hasOwn(draft.options.tags, id)) return;
  for (
    let { parent } = draft.resources.get(id);
    parent !== undefined;
    { parent } = draft.resources.get(parent)
  ) {
    if (draft.resources.get(parent).kind === 'clone') {
      throw new Refusal('invalid-rule', `${id} is inside the clone ${parent}. Name the clone instead.`);
    }
  }
}

function checkCondition(rule: PacemakerRule, condition: Condition, earlier: Test[]): void {
  for (const test of testsOf(condition)) {
    if (test.test === 'agent' || test.test === 'operation')
      throw invalid(rule, `cannot test an ${test.test}`);
    if (test.test === 'date') {
      const needed = {
        gt: test.start,
        lt: test.end,
        in_range: test.start ?? test.end,
        date_spec: test.calendar,
      };
      if (!needed[test.operation])
        throw invalid(rule, `has a date test "${test.operation}" that lacks its date`);
      if (!earlier.some((old) => isEqual(old, test))) checkCalendar(rule, test);
      continue;
    }
    const { attribute, operation, value } = test;
    if (value === undefined && !operation.endsWith('defined'))
      throw invalid(rule, `compares ${attribute} with no value`);
  }
}

/** Pacemaker's ranges do not wrap around, so `22-6` would never hold. */
function checkCalendar(rule: PacemakerRule, { calendar = {} }: DateTest): void {
  for (const [field, range] of Object.entries(calendar)) {
    const [from, to] = range.split('-');
    if (from && to && Number(from) > Number(to))
      throw invalid(
        rule,
        `has the ${field} ${range}, which never hold. Use two tests, ${from}- and -${to}, of which any holds`,
      );
  }
}

/** It joins the last set. A rule for one resource becomes one for a set. */
export function addRuleMember(draft: Draft, { id, resource }: ChangeOf<'add-rule-member'>): void {
  const rule = draft.rules.get(id);
  if (pacemakerRuleMembers(rule).includes(resource)) return;
  if (rule.sets) {
    const last = rule.sets.at(-1)!;
    return putRule(draft, {
      ...rule,
      sets: rule.sets.with(-1, { ...last, resources: [...last.resources, resource] }),
    });
  }
  if ((rule.type !== 'scored-location' && rule.type !== 'ticket') || rule.resource === undefined) {
    throw invalid(rule, 'has no set of resources to add to. Replace the rule instead');
  }
  const { resource: first, role, ...rest } = rule;
  putRule(draft, { ...rest, sets: [{ resources: [first, resource], ...(role && { role }) }] });
}

export function removeRuleMember(draft: Draft, { id, resource }: ChangeOf<'remove-rule-member'>): void {
  const rule = draft.rules.get(id);
  if (pacemakerRuleMembers(rule).includes(resource)) withoutMember(draft, rule, resource);
  else draft.resources.get(resource);
}

/** A rule that has no meaning without the member goes too. */
export function withoutMember({ rules }: Draft, rule: PacemakerRule, member: string): void {
  const sets = (rule.sets ?? [])
    .map((set) => ({ ...set, resources: set.resources.filter((id) => id !== member) }))
    .filter(({ resources }) => resources.length > 0);
  if (sets.length > 0) rules.putWithNoNewName({ ...rule, sets });
  else rules.delete(rule.id);
}
