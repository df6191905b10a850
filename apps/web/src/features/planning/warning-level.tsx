import { DEFAULT_WARNING_LEVEL, warningLevelSchema } from '@berth/model';
import type { ReactNode } from 'react';
import { CountField, useParam } from '../../ui';

export function useWarningLevel(): number {
  return warningLevelSchema.safeParse(Number(useParam('warn')[0])).data ?? DEFAULT_WARNING_LEVEL;
}

export function WarningLevelInput(): ReactNode {
  const [, setLevel] = useParam('warn');
  return (
    <CountField
      label="Warning level, in percent"
      bare
      leftSection="Warn at"
      leftSectionWidth={62}
      leftSectionProps={{ style: { fontSize: 'var(--mantine-font-size-sm)' } }}
      w={128}
      suffix="%"
      min={1}
      max={100}
      value={useWarningLevel()}
      onChange={(level) => setLevel(level === DEFAULT_WARNING_LEVEL ? null : String(level))}
    />
  );
}
