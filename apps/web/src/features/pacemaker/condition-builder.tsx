import {
  CALENDAR_FIELDS,
  CONDITION_DEPTH,
  parseDate,
  type AttributeTest,
  type Condition,
  type DateTest,
} from '@berth/model';
import { Autocomplete, Fieldset, Group, SimpleGrid, Stack, Text } from '@mantine/core';
import { omitBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import { OPERATIONS } from '../../draft';
import { AddButton, ChoiceField, ParsedField, RemoveButton } from '../../ui';

/** Each node attribute, with the values that nodes have for it. */
export type Vocabulary = ReadonlyMap<string, string[]>;

interface PartProps<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

interface BuilderProps extends PartProps<Condition> {
  vocabulary: Vocabulary;
  depth?: number;
}

const BLANK_TEST: AttributeTest = { test: 'attribute', attribute: '', operation: 'eq', value: '' };
export const BLANK_CONDITION: Condition = { test: 'all', of: [BLANK_TEST] };
const WORKING_HOURS: DateTest = {
  test: 'date',
  operation: 'date_spec',
  calendar: { weekdays: '1-5', hours: '9-16' },
};
const INLINE = { withinPortal: false, keepMounted: false };

export function ConditionBuilder({ value, onChange, vocabulary, depth = 1 }: BuilderProps): ReactNode {
  const add = (child: Condition['of'][number]): void => onChange({ ...value, of: [...value.of, child] });
  return (
    <Stack gap={6}>
      {value.of.length > 1 && (
        <ChoiceField
          bare
          label="How the tests combine"
          options={{ all: 'All of these hold', any: 'Any of these holds' }}
          value={value.test}
          onChange={(test) => onChange({ ...value, test })}
        />
      )}
      {value.of.map((child, index) => {
        const replace = (edited: typeof child): void =>
          onChange({ ...value, of: value.of.with(index, edited) });
        return (
          <Group key={index} gap={4} wrap="nowrap" align="start">
            <Fieldset flex={1} miw={0} p={6} aria-label={`Test ${index + 1}`}>
              {'of' in child ? (
                <ConditionBuilder
                  value={child}
                  onChange={replace}
                  vocabulary={vocabulary}
                  depth={depth + 1}
                />
              ) : child.test === 'attribute' ? (
                <AttributeRow value={child} onChange={replace} vocabulary={vocabulary} />
              ) : child.test === 'date' ? (
                <DateRow value={child} onChange={replace} />
              ) : (
                <Text c="dimmed">A test of the {child.test}, which never holds here.</Text>
              )}
            </Fieldset>
            {value.of.length > 1 && (
              <RemoveButton
                what={`test ${index + 1}`}
                onClick={() => onChange({ ...value, of: value.of.toSpliced(index, 1) })}
              />
            )}
          </Group>
        );
      })}
      <Group gap={6}>
        <AddButton onClick={() => add(BLANK_TEST)}>Attribute test</AddButton>
        <AddButton onClick={() => add(WORKING_HOURS)}>Time test</AddButton>
        {depth < CONDITION_DEPTH && (
          <AddButton onClick={() => add({ test: 'any', of: [BLANK_TEST, BLANK_TEST] })}>
            Nested tests
          </AddButton>
        )}
      </Group>
    </Stack>
  );
}

function AttributeRow({
  value: test,
  onChange,
  vocabulary,
}: PartProps<AttributeTest> & { vocabulary: Vocabulary }): ReactNode {
  const set = (patch: Partial<AttributeTest>): void => onChange({ ...test, ...patch });
  return (
    <SimpleGrid cols={2} spacing={6} verticalSpacing={6}>
      <Autocomplete
        aria-label="Attribute"
        placeholder="Attribute"
        comboboxProps={INLINE}
        data={[...vocabulary.keys()]}
        value={test.attribute}
        onChange={(attribute) => set({ attribute })}
      />
      <ChoiceField
        bare
        label="Comparison"
        options={OPERATIONS}
        value={test.operation}
        onChange={(operation) =>
          set({ operation, value: operation.endsWith('defined') ? undefined : (test.value ?? '') })
        }
      />
      {test.value !== undefined && (
        <>
          <Autocomplete
            aria-label="Value"
            placeholder="Value"
            comboboxProps={INLINE}
            data={vocabulary.get(test.attribute) ?? []}
            value={test.value}
            onChange={(value) => set({ value })}
          />
          <ChoiceField
            bare
            label="Compare as"
            options={{
              usual: 'type: automatic',
              string: 'type: text',
              integer: 'type: integer',
              number: 'type: decimal',
              version: 'type: version',
            }}
            value={test.compareAs ?? 'usual'}
            onChange={(type) => set({ compareAs: type === 'usual' ? undefined : type })}
          />
          <ChoiceField
            bare
            label="The value is"
            options={{
              literal: 'a plain value',
              param: 'a parameter’s name',
              meta: 'a meta attribute’s name',
            }}
            value={test.valueSource ?? 'literal'}
            onChange={(source) => set({ valueSource: source === 'literal' ? undefined : source })}
          />
        </>
      )}
    </SimpleGrid>
  );
}

const USUAL_FIELDS = new Set(['weekdays', 'hours', 'months', 'monthdays']);

/** Pacemaker's ranges do not wrap around, so `22-6` would never hold. */
function isRange(text: string): boolean {
  const match = /^(\d*)(?:-(\d*))?$/.exec(text);
  return match !== null && text !== '-' && Number(match[1]) <= Number(match[2] || Infinity);
}

function DateRow({ value: test, onChange }: PartProps<DateTest>): ReactNode {
  const { operation, calendar = {} } = test;
  const date = (end: 'start' | 'end', label: string): ReactNode => (
    <ParsedField
      label={label}
      placeholder="2030-01-31 22:00"
      parse={(text) => (text === '' || parseDate(text) !== undefined ? text : undefined)}
      expected="A day that exists, such as 2030-01-31 22:00."
      value={test[end] ?? ''}
      onChange={(text) => onChange({ ...test, [end]: text || undefined })}
    />
  );
  const range = (field: (typeof CALENDAR_FIELDS)[number]): ReactNode => (
    <ParsedField
      key={field}
      label={field}
      placeholder="Any"
      parse={(text) => (isRange(text) ? text : undefined)}
      expected="A number, or a rising range such as 9-16."
      value={calendar[field] ?? ''}
      onChange={(text) =>
        onChange({ ...test, calendar: omitBy({ ...calendar, [field]: text }, (one) => !one) })
      }
    />
  );
  return (
    <Stack gap={6}>
      <ChoiceField
        bare
        label="Kind of time test"
        options={{
          date_spec: 'At recurring times (UTC)',
          in_range: 'Between two dates',
          gt: 'After a date',
          lt: 'Before a date',
        }}
        value={operation}
        onChange={(chosen) => onChange({ test: 'date', id: test.id, operation: chosen })}
      />
      <SimpleGrid cols={2} spacing={6} verticalSpacing={6}>
        {(operation === 'gt' || operation === 'in_range') && date('start', 'From')}
        {(operation === 'lt' || operation === 'in_range') && date('end', 'Until')}
        {operation === 'date_spec' &&
          CALENDAR_FIELDS.filter((field) => USUAL_FIELDS.has(field) || calendar[field]).map(range)}
      </SimpleGrid>
    </Stack>
  );
}
