import { parseDuration, parseRole, type Operation } from '@berth/model';
import { Fieldset, Group, Input, SimpleGrid, Stack } from '@mantine/core';
import { omit } from 'es-toolkit';
import type { ReactNode } from 'react';
import { AddButton, ChoiceField, ParsedField, RemoveButton, type FieldProps } from '../../ui';
import { RoleField } from './fields';

const ON_FAIL = ['ignore', 'block', 'demote', 'stop', 'restart', 'standby', 'fence', 'restart-container'];
const DURATION_EXPECTED = 'A duration, such as 30s.';

const asDuration = (text: string): string | undefined =>
  parseDuration(text) === undefined ? undefined : text;

export function OperationsField({ value, onChange }: Omit<FieldProps<Operation[]>, 'label'>): ReactNode {
  return (
    <Input.Wrapper label="Operations" labelElement="div">
      <Stack gap={6}>
        {value.map((operation, index) => (
          <Group key={`${index} of ${value.length}`} gap={4} wrap="nowrap" align="start">
            <Fieldset flex={1} miw={0} p={6} aria-label={`Operation ${index + 1}`}>
              <OperationFields value={operation} onChange={(edited) => onChange(value.with(index, edited))} />
            </Fieldset>
            <RemoveButton
              what={`operation ${index + 1}`}
              onClick={() => onChange(value.toSpliced(index, 1))}
            />
          </Group>
        ))}
        <AddButton onClick={() => onChange([...value, { name: 'monitor', interval: '30s', settings: {} }])}>
          Operation
        </AddButton>
      </Stack>
    </Input.Wrapper>
  );
}

function OperationFields({ value: operation, onChange }: Omit<FieldProps<Operation>, 'label'>): ReactNode {
  const { name, interval, settings } = operation;
  const setting = (key: string) => (text: string | undefined) =>
    onChange({ ...operation, settings: text ? { ...settings, [key]: text } : omit(settings, [key]) });
  const onFail = settings['on-fail'] ?? '';
  return (
    <>
      <SimpleGrid cols={3} spacing={6}>
        <ParsedField
          label="Action"
          parse={(text) => text || undefined}
          expected="Such as monitor."
          value={name}
          onChange={(text) => onChange({ ...operation, name: text })}
        />
        <ParsedField
          label="Interval"
          parse={asDuration}
          expected={DURATION_EXPECTED}
          value={interval}
          onChange={(text) => onChange({ ...operation, interval: text })}
        />
        <ParsedField
          label="Timeout"
          placeholder="Default"
          parse={(text) => text && asDuration(text)}
          expected={DURATION_EXPECTED}
          value={settings.timeout ?? ''}
          onChange={setting('timeout')}
        />
      </SimpleGrid>
      <SimpleGrid cols={2} spacing={6} mt={6}>
        <RoleField label="Role" value={parseRole(settings.role)} onChange={setting('role')} />
        <ChoiceField
          label="On failure"
          options={Object.fromEntries(['', ...ON_FAIL, onFail].map((word) => [word, word || 'Default']))}
          value={onFail}
          onChange={setting('on-fail')}
        />
      </SimpleGrid>
    </>
  );
}
