import { NumberInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParam } from '../../ui';

const DEFAULT_WARNING_LEVEL = 90;

export function useWarningLevel(): number {
  const level = Number(useParam('warn')[0]);
  return level >= 1 && level <= 100 ? level : DEFAULT_WARNING_LEVEL;
}

export function WarningLevelInput(): ReactNode {
  const [, setLevel] = useParam('warn');
  return (
    <NumberInput
      aria-label="Warning level, in percent"
      leftSection="Warn at"
      leftSectionWidth={62}
      leftSectionProps={{ style: { fontSize: 'var(--mantine-font-size-sm)' } }}
      w={112}
      suffix="%"
      min={1}
      max={100}
      step={5}
      allowDecimal={false}
      defaultValue={useWarningLevel()}
      onChange={(level) => setLevel(level === DEFAULT_WARNING_LEVEL ? null : String(level))}
    />
  );
}
