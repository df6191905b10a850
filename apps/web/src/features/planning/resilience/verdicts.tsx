import { Button, Loader } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, inCluster, unwrap } from '../../../api';
import { derivedKey, ReasonText, useCluster } from '../../../cluster';
import { countOf, Notice, Soft, Tag, TONE_ICONS, type Tone } from '../../../ui';
import type { Schemas } from '../ask';
import { toneOfVerdict } from '../looks';
import { useAnswer, type Pending } from '../use-answer';

type Verdict = Schemas['ResilienceVerdict'];

/** An editor changes the draft with every key, and its preview must not wait behind sweeps. */
const PAUSE_MS = 600;

function useVerdict(of: { name: string; revision: number }): UseQueryResult<Verdict> {
  return useQuery({
    queryKey: derivedKey(of, 'verdict'),
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/clusters/{name}/resilience/verdict', { ...inCluster(of.name), signal })),
    staleTime: 60_000,
  });
}

/** What the edits that Apply would save do to resilience. Undefined while there are none. */
function useImpact(): Pending<Schemas['ResilienceImpact']> | undefined {
  const { savedSteps, error } = useCluster();
  const [steps] = useDebouncedValue(savedSteps, PAUSE_MS);
  const pending = useAnswer('resilience/impact', steps.length > 0 && !error ? { steps } : undefined, {
    steps,
  });
  if (savedSteps.length === 0 || error) return undefined;
  return { ...pending, isStale: pending.isStale || JSON.stringify(steps) !== JSON.stringify(savedSteps) };
}

export function VerdictNotice({
  verdict,
  title,
  action,
}: {
  verdict: Verdict;
  title?: string;
  action?: ReactNode;
}): ReactNode {
  return (
    <Notice tone={toneOfVerdict(verdict)} title={title} action={action}>
      <ReasonText reason={verdict} /> {verdict.unsupported.length > 0 && 'The real result may differ.'}
    </Notice>
  );
}

export function BoardVerdict(): ReactNode {
  const view = useCluster();
  const stored = useVerdict(view);
  const drafted = useImpact()?.answer?.after;
  const verdict = drafted ?? stored.data;
  if (view.stored.cluster.nodes.length === 0) return null;
  if (!verdict) {
    return (
      <Notice tone="neutral">
        {stored.error ? `Resilience is unknown. ${stored.error.message}` : 'Trying every failure…'}
      </Notice>
    );
  }
  const action = (
    <Button
      variant="default"
      size="compact-xs"
      renderRoot={(props) => <Link to="/clusters/$name/resilience" params={{ name: view.name }} {...props} />}
    >
      {verdict.notSurvived > 0 ? 'See why, and fix it' : 'See each failure'}
    </Button>
  );
  return <VerdictNotice verdict={verdict} title={drafted && 'With the draft'} action={action} />;
}

export function ListVerdict(cluster: { name: string; revision: number }): ReactNode {
  const { data: verdict, error } = useVerdict(cluster);
  if (error) return <Soft>Resilience unknown</Soft>;
  if (!verdict) return <Loader size={12} color="gray" aria-label="Trying every failure" />;
  if (verdict.total === 0) return null;
  const tone = toneOfVerdict(verdict);
  return <Tag tone={tone} icon={TONE_ICONS[tone]} label={inFewWords(verdict)} title={verdict.message} />;
}

function inFewWords({ notSurvived, tight, complete, unsupported }: Verdict): string {
  if (notSurvived > 0) return `${countOf(notSurvived, 'failure')} not survived`;
  if (!complete || unsupported.length > 0) return 'Resilience uncertain';
  return tight > 0 ? 'Tight after a failure' : 'Survives any one failure';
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
