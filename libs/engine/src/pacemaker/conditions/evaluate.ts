import {
  compareText,
  parseDuration,
  type Agent,
  type AttributeTest,
  type Condition,
  type Test,
} from '@berth/model';
import type { Clock } from './clock';

/** What a condition may ask about. A test of something that is not given is false, or finds no value. */
export interface Facts {
  clock: Clock;
  attribute?(name: string): string | undefined;
  ofResource?(source: 'param' | 'meta', name: string): string | undefined;
  agent?: Agent | undefined;
  operation?: { name: string; interval: number };
}

export function holds(condition: Condition | Test, facts: Facts): boolean {
  switch (condition.test) {
    case 'all':
      return condition.of.every((child) => holds(child, facts));
    case 'any':
      return condition.of.some((child) => holds(child, facts));
    case 'attribute':
      return attributeHolds(condition, facts);
    case 'date':
      return facts.clock.holds(condition);
    case 'agent':
      return (['class', 'provider', 'type'] as const).every(
        (part) => facts.agent && (condition[part] === undefined || condition[part] === facts.agent[part]),
      );
    case 'operation': {
      const { name, interval } = facts.operation ?? {};
      return (
        name === condition.name && (!condition.interval || parseDuration(condition.interval) === interval)
      );
    }
  }
}

function attributeHolds(test: AttributeTest, facts: Facts): boolean {
  const { operation, valueSource = 'literal', value } = test;
  const actual = facts.attribute?.(test.attribute);
  if (operation === 'defined' || operation === 'not_defined')
    return (actual !== undefined) === (operation === 'defined');
  const wanted =
    valueSource === 'literal' || value === undefined ? value : facts.ofResource?.(valueSource, value);
  if (actual === undefined || wanted === undefined) return operation === (actual === wanted ? 'eq' : 'ne');

  const isEquality = operation === 'eq' || operation === 'ne';
  const type =
    test.compareAs ?? (isEquality ? 'string' : (actual + wanted).includes('.') ? 'number' : 'integer');
  const order = compare(actual, wanted, type);
  if (order === 0) return operation === 'eq' || operation === 'lte' || operation === 'gte';
  return operation === 'ne' || operation.startsWith(order < 0 ? 'lt' : 'gt');
}

function compare(a: string, b: string, type: NonNullable<AttributeTest['compareAs']>): number {
  if (type === 'version') {
    const [left, right] = [versionParts(a), versionParts(b)];
    const longer = left.length > right.length ? left : right;
    return longer.map((_, i) => (left[i] ?? 0) - (right[i] ?? 0)).find(Boolean) ?? 0;
  }
  const parse = type === 'number' ? Number.parseFloat : (text: string): number => Number.parseInt(text, 10);
  const difference = type === 'string' ? Number.NaN : parse(a) - parse(b);
  return Number.isNaN(difference) ? compareText(a.toLowerCase(), b.toLowerCase()) : difference;
}

function versionParts(text: string): number[] {
  return /^[\d.]*/.exec(text)![0].split('.').map(Number);
}
