import { MASK } from '@berth/model';
import { Group, Input, Stack, TextInput } from '@mantine/core';
import { isEqual } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { AddButton, RemoveButton } from './row-buttons';
import { useInvalid } from './validity';

type Pairs = Record<string, string>;
type Row = [name: string, value: string];

interface PairsInputProps {
  label: string;
  description?: string;
  /** The rows start again from these whenever they change to something that was not typed here. */
  initial: Pairs;
  onChange: (pairs: Pairs) => void;
  /** Names that have a field of their own. */
  reserved?: readonly string[];
  /** Keeps spaces around a value, which a password may have. */
  verbatim?: boolean;
}

/** Names with values, such as a node's attributes. A row that is wrong says so, and is not given out. */
export function PairsInput(props: PairsInputProps): ReactNode {
  const { label, description, initial, onChange, reserved = [], verbatim } = props;
  const [rows, setRows] = useState<Row[]>(() => Object.entries(initial));
  const [given, setGiven] = useState(initial);

  const problemIn = ([text, value]: Row, index: number, all: Row[]): string | undefined => {
    const name = text.trim();
    if (!name) return value.trim() ? `“${value}” needs a name.` : undefined;
    if (reserved.includes(name)) return `${name} has a field of its own.`;
    if (all.findIndex(([other]) => other.trim() === name) < index) return `${name} is there twice.`;
    if (value !== MASK && value.includes(MASK)) return `Replace the whole value of ${name}.`;
    return value.trim() || initial[name] === value ? undefined : `${name} needs a value.`;
  };
  const pairsOf = (all: Row[]): Pairs =>
    Object.fromEntries(
      all
        .filter((row, index) => row[0].trim() && !problemIn(row, index, all))
        .map(([name, value]) => [name.trim(), verbatim || initial[name] === value ? value : value.trim()]),
    );

  if (!isEqual(given, initial)) {
    setGiven(initial);
    if (!isEqual(initial, pairsOf(rows))) setRows(Object.entries(initial));
  }
  const problem = rows.map(problemIn).find(Boolean);
  useInvalid(problem !== undefined);

  const update = (next: Row[]): void => {
    setRows(next);
    onChange(pairsOf(next));
  };
  return (
    <Input.Wrapper label={label} labelElement="div" description={description} error={problem}>
      <Stack gap={6} align="start" mb={4}>
        {rows.map(([name, value], index) => (
          <Group key={index} gap={6} wrap="nowrap" w="100%">
            <TextInput
              flex={1}
              aria-label={`${label}: name ${index + 1}`}
              placeholder="Name"
              value={name}
              // A mask stands only for the value under the name that it came with.
              onChange={(event) =>
                update(rows.with(index, [event.currentTarget.value, value === MASK ? '' : value]))
              }
            />
            <TextInput
              flex={1}
              aria-label={`${label}: value ${index + 1}`}
              placeholder="Value"
              value={value}
              onFocus={({ currentTarget }) => value === MASK && currentTarget.select()}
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
