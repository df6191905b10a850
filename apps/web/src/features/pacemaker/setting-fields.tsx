import type { Setting, Values } from '@berth/model';
import { SimpleGrid } from '@mantine/core';
import { omit } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { ChoiceField, PairsInput, TextField } from '../../ui';

interface SettingFieldsProps {
  settings: Setting[];
  /** What to call the names that `settings` does not list. */
  othersLabel: string;
  values: Values;
  onChange: (values: Values) => void;
}

/** A field for each name that bears on placement, and free pairs for the rest. An empty field is unset. */
export function SettingFields({ settings, othersLabel, values, onChange }: SettingFieldsProps): ReactNode {
  const names = settings.map(({ name }) => name);
  const [others, setOthers] = useState<Values>(() => omit(values, names));
  return (
    <>
      <SimpleGrid cols={2} spacing="xs">
        {settings.map(({ name, takes, usual, about }) => {
          const value = values[name] ?? '';
          const set = (text: string): void =>
            onChange(text.trim() ? { ...values, [name]: text.trim() } : omit(values, [name]));
          const field = { label: name, description: about, value, onChange: set };
          if (takes === 'score' || takes === 'duration')
            return <TextField key={name} placeholder="Not set" {...field} />;
          const words = [...(takes === 'boolean' ? ['true', 'false'] : takes), value];
          const options = Object.fromEntries(
            ['', ...words].map((word) => [word, word || `Not set (usually ${usual})`]),
          );
          return <ChoiceField key={name} options={options} {...field} />;
        })}
      </SimpleGrid>
      <PairsInput
        label={othersLabel}
        initial={others}
        onChange={(pairs) => {
          onChange({ ...omit(values, Object.keys(others)), ...pairs });
          setOthers(pairs);
        }}
      />
    </>
  );
}
