import type { Operation } from '@berth/model';
import { Group, Input, Stack, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { AddButton, RemoveButton } from '../../ui';

export function OperationsField({
  value,
  onChange,
}: {
  value: Operation[];
  onChange: (operations: Operation[]) => void;
}): ReactNode {
  return (
    <Input.Wrapper label="Operations" labelElement="div">
      <Stack gap={6}>
        {value.map((operation, index) => (
          <Group key={index} gap={6} wrap="nowrap">
            {(['name', 'interval'] as const).map((field) => (
              <TextInput
                key={field}
                flex={1}
                aria-label={`Operation ${index + 1}: ${field}`}
                value={operation[field]}
                onChange={({ currentTarget }) =>
                  onChange(value.with(index, { ...operation, [field]: currentTarget.value }))
                }
              />
            ))}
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
