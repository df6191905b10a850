import { Group, Input, Stack, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { AddButton, RemoveButton } from './row-buttons';

interface PairsInputProps {
  label: string;
  description?: string;
  initial: Record<string, string>;
  onChange: (pairs: Record<string, string>) => void;
}

/** Names with values, such as a node's attributes. A row without a name is left out. */
export function PairsInput({ label, description, initial, onChange }: PairsInputProps): ReactNode {
  const [rows, setRows] = useState(() => Object.entries(initial));
  const update = (next: [string, string][]): void => {
    setRows(next);
    onChange(
      Object.fromEntries(next.map(([name, value]) => [name.trim(), value] as const).filter(([name]) => name)),
    );
  };
  return (
    <Input.Wrapper label={label} labelElement="div" description={description}>
      <Stack gap={6} align="start" mb={4}>
        {rows.map(([name, value], index) => (
          <Group key={index} gap={6} wrap="nowrap" w="100%">
            <TextInput
              flex={1}
              aria-label={`${label}: name ${index + 1}`}
              placeholder="Name"
              value={name}
              onChange={(event) => update(rows.with(index, [event.currentTarget.value, value]))}
            />
            <TextInput
              flex={1}
              aria-label={`${label}: value ${index + 1}`}
              placeholder="Value"
              value={value}
              onChange={(event) => update(rows.with(index, [name, event.currentTarget.value]))}
            />
            <RemoveButton what={name || 'this row'} onClick={() => update(rows.toSpliced(index, 1))} />
          </Group>
        ))}
        <AddButton aria-label={`Add to ${label}`} onClick={() => setRows([...rows, ['', '']])}>
          Add
        </AddButton>
      </Stack>
    </Input.Wrapper>
  );
}
