import { isManualMove, type PacemakerRule } from '@berth/model';
import { upperFirst } from 'es-toolkit';
import { COLOCATION } from './colocation';
import { LOCATION } from './location';
import { ORDER } from './order';
import type { RuleType } from './rule-type';
import { TICKET } from './ticket';

type TypeName = PacemakerRule['type'];

export const RULE_TYPES: { [Name in TypeName]: RuleType<Extract<PacemakerRule, { type: Name }>> } = {
  'scored-location': LOCATION,
  'scored-colocation': COLOCATION,
  order: ORDER,
  ticket: TICKET,
};

/** Use it only on rules of that type. */
export const ruleType = (name: TypeName): RuleType<PacemakerRule> =>
  RULE_TYPES[name] as RuleType<PacemakerRule>;

export function pacemakerRuleSentence(rule: PacemakerRule): string {
  const origin = isManualMove(rule) ? ' Left by a manual move or ban.' : '';
  return `${upperFirst(ruleType(rule.type).words(rule))}.${origin}`;
}
