import { formatScore, parseDuration, type Setting, type Values } from '@berth/model';
import { SimpleGrid } from '@mantine/core';
import { omit, pick } from 'es-toolkit';
import type { ReactNode } from 'react';
import { ChoiceField, PairsInput, ParsedField } from '../../ui';
import { readScore, SCORE_EXPECTED } from './fields';

const SYNTAX = {
  score: {
    expected: SCORE_EXPECTED,
    parse: (text: string): string | undefined => {
      const score = readScore(text);
      return score === undefined ? undefined : formatScore(score);
    },
  },
  duration: {
    expected: 'A duration, such as 90s or 5min.',
    parse: (text: string): string | undefined => (parseDuration(text) === undefined ? undefined : text),
  },
};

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
  return (
    <>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs">
        {settings.map(({ name, takes, usual, about }) => {
          const value = values[name] ?? '';
          const set = (text: string): void =>
            onChange(text ? { ...values, [name]: text } : omit(values, [name]));
          const field = { label: name, description: about, value, onChange: set };
          if (takes === 'score' || takes === 'duration') {
            const { parse, expected } = SYNTAX[takes];
            return (
              <ParsedField
                key={name}
                placeholder="Not set"
                parse={(text) => text && parse(text)}
                expected={expected}
                {...field}
              />
            );
          }
          const words = [...(takes === 'boolean' ? ['true', 'false'] : takes), value];
          const options = Object.fromEntries(
            ['', ...words].map((word) => [word, word || `Not set (usually ${usual})`]),
          );
          return <ChoiceField key={name} options={options} {...field} />;
        })}
      </SimpleGrid>
      <PairsInput
        label={othersLabel}
        reserved={names}
        initial={omit(values, names)}
        onChange={(others) => onChange({ ...pick(values, names), ...others })}
      />
    </>
  );
}
