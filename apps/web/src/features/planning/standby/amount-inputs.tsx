import { SimpleGrid, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { StandbySettings } from './queries';

type Amounts = StandbySettings['reserve'];

interface AmountInputsProps {
  /** Finishes the labels "CPU …" and "Memory …". */
  suffix: string;
  value: Amounts;
  onChange: (amounts: Amounts) => void;
}

export function AmountInputs({ suffix, value, onChange }: AmountInputsProps): ReactNode {
  const input = (key: keyof Amounts, label: string, example: string): ReactNode => (
    <TextInput
      label={`${label} ${suffix}`}
      placeholder={`None, or such as ${example}`}
      defaultValue={value[key] === '0' ? '' : value[key]}
      onChange={(event) => onChange({ ...value, [key]: event.currentTarget.value.trim() || '0' })}
    />
  );
  return (
    <SimpleGrid cols={2} spacing="xs">
      {input('cpu', 'CPU', '500m')}
      {input('memory', 'Memory', '2Gi')}
    </SimpleGrid>
  );
}
