import { DEFAULT_WARNING_LEVEL, warningLevelSchema } from '@berth/model';
import { NumberInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useParam } from '../../ui';

const levelIn = (text: string | number | undefined): number | undefined =>
  warningLevelSchema.safeParse(Number(text)).data;

export function useWarningLevel(): number {
  return levelIn(useParam('warn')[0]) ?? DEFAULT_WARNING_LEVEL;
}

/** It shows the level in use, except while something else is being typed. */
export function WarningLevelInput(): ReactNode {
  const [, setParam] = useParam('warn');
  const level = useWarningLevel();
  const [typed, setTyped] = useState<string | number>();
  const type = (text: string | number): void => {
    setTyped(text);
    const next = levelIn(text);
    if (next !== undefined) setParam(next === DEFAULT_WARNING_LEVEL ? null : String(next));
  };
  const isInvalid = typed !== undefined && levelIn(typed) === undefined;
  const [shownFor, setShownFor] = useState(level);
  // The address can change by itself, as with the Back button.
  if (shownFor !== level) {
    setShownFor(level);
    if (levelIn(typed) !== level) setTyped(undefined);
  }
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
      clampBehavior="none"
      allowDecimal={false}
      allowNegative={false}
      error={isInvalid}
      value={typed ?? level}
      onChange={type}
      onBlur={() => setTyped(undefined)}
    />
  );
}
