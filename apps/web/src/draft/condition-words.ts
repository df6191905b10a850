import { listOf, type Condition, type DateTest, type Test } from '@berth/model';

export const OPERATIONS = {
  eq: 'is',
  ne: 'is not',
  lt: 'is below',
  lte: 'is at most',
  gt: 'is above',
  gte: 'is at least',
  defined: 'is set',
  not_defined: 'is not set',
} as const;

export function conditionWords({ test, of }: Condition): string {
  return of
    .map((child) => ('of' in child ? `(${conditionWords(child)})` : testWords(child)))
    .join(test === 'all' ? ' and ' : ' or ');
}

function testWords(test: Test): string {
  if (test.test === 'date') return dateWords(test);
  if (test.test !== 'attribute') return `the ${test.test} matches`;
  const { attribute, operation, value = '', valueSource = 'literal' } = test;
  const wanted =
    valueSource === 'literal'
      ? value
      : `its ${valueSource === 'param' ? 'parameter' : 'meta attribute'} ${value}`;
  return `${attribute} ${OPERATIONS[operation]}${operation.endsWith('defined') ? '' : ` ${wanted}`}`;
}

function dateWords({ operation, start, end, duration, calendar = {} }: DateTest): string {
  if (operation === 'gt') return `it is after ${start}`;
  if (operation === 'lt') return `it is before ${end}`;
  if (operation === 'date_spec')
    return `the time is in ${listOf(Object.entries(calendar).map((range) => range.join(' ')))}`;
  const length = duration && listOf(Object.entries(duration).map(([unit, count]) => `${count} ${unit}`));
  return ['it is', start && `from ${start}`, end ? `until ${end}` : length && `for ${length}`]
    .filter(Boolean)
    .join(' ');
}
