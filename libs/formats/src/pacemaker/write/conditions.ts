import type { Condition, Test } from '@berth/model';
import { ATTRIBUTE_TEST_FIELDS, type Spelling } from '../vocabulary';
import { element, type Element } from '../xml';

interface Context {
  readonly schema: number;
  claim(wanted: string): string;
  attributes(fields: object, spelling: Spelling): Element['attributes'];
}

export function writeCondition(
  writer: Context,
  condition: Condition,
  owner: string,
  scoring: Element['attributes'],
): Element {
  const id = writer.claim(condition.id ?? `${owner}-rule`);
  const children = condition.of.map((child) =>
    'of' in child
      ? writeCondition(writer, child, id, writer.schema < 400 ? { score: '0' } : {})
      : writeTest(writer, child, writer.claim(child.id ?? `${id}-expr`)),
  );
  return element(
    'rule',
    { id, ...scoring, 'boolean-op': condition.test === 'any' ? 'or' : undefined },
    children,
  );
}

function writeTest(writer: Context, test: Test, id: string): Element {
  switch (test.test) {
    case 'attribute':
      return element('expression', { ...writer.attributes(test, ATTRIBUTE_TEST_FIELDS), id });
    case 'agent':
      return element('rsc_expression', { id, class: test.class, provider: test.provider, type: test.type });
    case 'operation':
      return element('op_expression', { id, name: test.name, interval: test.interval });
    case 'date': {
      const { operation, start, end, duration, calendar } = test;
      return element('date_expression', { id, operation, start, end }, [
        duration && element('duration', { id: writer.claim(`${id}-duration`), ...duration }),
        calendar && element('date_spec', { id: writer.claim(`${id}-datespec`), ...calendar }),
      ]);
    }
  }
}
