import { CALENDAR_FIELDS, CONDITION_DEPTH, DURATION_UNITS } from '@berth/model';
import { mapValues, pick } from 'es-toolkit';
import { ATTRIBUTE_TEST_FIELDS } from '../vocabulary';
import { childNamed, type Element } from '../xml';
import { readFields } from './fields';
import type { Reader } from './reader';

/** A `<rule>` in the shape of a `Condition`, for the caller's schema to check. */
export function readCondition(reader: Reader, source: Element, depth = 1): unknown {
  if (depth > CONDITION_DEPTH)
    throw reader.refusal(`Rules nest deeper than ${CONDITION_DEPTH} levels.`, source);
  const { attributes, children } = reader.resolve(source);
  return {
    test: attributes['boolean-op']?.toLowerCase() === 'or' ? 'any' : 'all',
    id: attributes.id,
    of: children.map((child) =>
      child.name === 'rule' ? readCondition(reader, child, depth + 1) : readTest(child),
    ),
  };
}

function readTest(element: Element): unknown {
  const { name, attributes } = element;
  switch (name) {
    case 'expression':
      return { test: 'attribute', ...readFields(element, ATTRIBUTE_TEST_FIELDS) };
    case 'date_expression':
      return readDateTest(element);
    case 'rsc_expression':
      return { test: 'agent', ...pick(attributes, ['id', 'class', 'provider', 'type']) };
    case 'op_expression':
      return { test: 'operation', ...pick(attributes, ['id', 'name', 'interval']) };
    default:
      return { test: name };
  }
}

function readDateTest(element: Element): unknown {
  const duration = childNamed(element, 'duration')?.attributes;
  const calendar = childNamed(element, 'date_spec')?.attributes;
  return {
    test: 'date',
    operation: element.attributes.operation ?? 'in_range',
    ...pick(element.attributes, ['id', 'start', 'end']),
    ...(duration && { duration: mapValues(pick(duration, DURATION_UNITS), Number) }),
    ...(calendar && { calendar: pick(calendar, CALENDAR_FIELDS) }),
  };
}
