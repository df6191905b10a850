import type { Step } from '@berth/model';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { queryClient } from '../../api';
import { derivedKey, useCluster } from '../../cluster';
import { ask, type AnswerTo, type Progress, type Question, type QuestionOf } from './ask';

export interface Pending<Answer> {
  /** While `isStale`, the answer to the question before. */
  answer: Answer | undefined;
  isStale: boolean;
  isWorking: boolean;
  progress: Progress | undefined;
  error: Error | null;
  cancel: () => void;
  retry: () => void;
}

interface Options {
  /** The draft to ask about. By default the one that the pages show. */
  steps?: Step[];
  pool?: string;
  /** What else the answer depends on, beside the cluster's revision. */
  dependsOn?: unknown;
}

/** Asks the open cluster a question, or nothing while `body` is undefined. Leaving the page cancels it. */
export function useAnswer<Route extends Question>(
  route: Route,
  body: QuestionOf<Route> | undefined,
  options: Options = {},
): Pending<AnswerTo<Route>> {
  const view = useCluster();
  const { steps = view.shownSteps, pool, dependsOn } = options;
  const [progress, setProgress] = useState<Progress>();
  const queryKey = derivedKey(view, route, pool, body, steps, dependsOn);
  const query = useQuery({
    queryKey,
    queryFn: ({ signal }) => {
      setProgress(undefined);
      return ask(route, { name: view.name, pool }, withDraft(body!, steps), {
        signal,
        onProgress: setProgress,
      });
    },
    enabled: body !== undefined,
    placeholderData: body === undefined ? undefined : keepPreviousData,
    staleTime: Infinity,
    gcTime: 30_000,
  });
  return {
    answer: query.data,
    isStale: query.isPlaceholderData,
    isWorking: query.isFetching,
    progress,
    error: query.error,
    cancel: () => void queryClient.cancelQueries({ queryKey, exact: true }),
    retry: () => void query.refetch(),
  };
}

export function withDraft<Body>(body: Body, steps: Step[]): Body {
  return steps.length > 0 ? { ...body, steps } : body;
}
