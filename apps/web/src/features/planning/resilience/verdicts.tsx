import { Button, Group } from '@mantine/core';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, inCluster, unwrap, type Schemas } from '../../../api';
import { derivedKey, ReasonText, useCluster } from '../../../cluster';
import { useDraft } from '../../../draft';
import { Notice } from '../../../ui';
import { GRADE_LOOKS } from '../looks';
import { useImpact } from './impact';

type Verdict = Schemas['ResilienceVerdict'];

function useVerdict(of: { name: string; revision: number }): UseQueryResult<Verdict> {
  return useQuery({
    queryKey: derivedKey(of, 'verdict'),
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/v1/clusters/{name}/resilience/verdict', { ...inCluster(of.name), signal })),
    staleTime: 60_000,
  });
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
  const actions = (
    <Group gap={6} justify="flex-end">
      {action}
      {verdict.assumptions.some(({ unchecked }) => unchecked) && <RunAnywhereButton />}
    </Group>
  );
  return (
    <Notice tone={GRADE_LOOKS[verdict.grade].tone} title={title} action={actions}>
      <ReasonText reason={verdict} />
    </Notice>
  );
}

function RunAnywhereButton(): ReactNode {
  const draft = useDraft();
  const state = (): void =>
    draft.addSteps([{ changes: [{ op: 'set-options', options: { 'guests-run-anywhere': true } }] }]);
  return (
    <Button variant="default" size="compact-xs" onClick={state}>
      State that all guests run anywhere
    </Button>
  );
}

export function BoardVerdict(): ReactNode {
  const view = useCluster();
  const stored = useVerdict(view);
  const drafted = useImpact()?.answer?.after;
  const verdict = drafted ?? stored.data;
  if (view.stored.cluster.nodes.length === 0 && !drafted) return null;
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
