import { useDebouncedValue } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api';
import { ReasonText, useCluster } from '../../../cluster';
import { Notice, type Tone } from '../../../ui';
import { useAnswer, type Pending } from '../use-answer';

/** An editor changes the draft with every key, and its preview must not wait behind sweeps. */
const PAUSE_MS = 600;

/** What the edits that Apply would save do to resilience. Undefined while there are none. */
export function useImpact(): Pending<Schemas['ResilienceImpact']> | undefined {
  const { savedSteps, error } = useCluster();
  const [steps] = useDebouncedValue(savedSteps, PAUSE_MS);
  const pending = useAnswer('resilience/impact', steps.length > 0 && !error ? { steps } : undefined, {
    steps,
  });
  if (savedSteps.length === 0 || error) return undefined;
  return { ...pending, isStale: pending.isStale || JSON.stringify(steps) !== JSON.stringify(savedSteps) };
}

const EFFECT_TONES: Record<Schemas['ResilienceImpact']['effect'], Tone> = {
  worse: 'warn',
  same: 'neutral',
  better: 'good',
  unknown: 'neutral',
};

export function ResilienceNotice(): ReactNode {
  const impact = useImpact();
  if (!impact) return null;
  const { answer, isStale, error } = impact;
  if (error) return <Notice tone="neutral">Its effect on resilience is unknown. {error.message}</Notice>;
  if (!answer || isStale) return <Notice tone="neutral">Checking its effect on resilience…</Notice>;
  return (
    <Notice tone={EFFECT_TONES[answer.effect]}>
      <ReasonText reason={answer} />
    </Notice>
  );
}
