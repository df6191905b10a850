import type { Change, ClusterState, Manager, Move, Objection, Step, StepResult } from '@berth/model';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import {
  createContext,
  use,
  useCallback,
  useEffect,
  useLayoutEffect,
  useMemo,
  useState,
  type ReactNode,
} from 'react';
import { queryClient } from '../api';
import { isEmpty, savedSteps, simulatedChanges, useDraft, useDraftState, type Draft } from '../draft';
import { Loading } from '../ui';
import { previewQuery, type Preview } from './queries';
import type { Snapshot } from './snapshot';

/** The open cluster, seen through the draft. */
export interface ClusterView {
  name: string;
  revision: number;
  manager: Manager;
  connected: boolean;
  stored: ClusterState;
  /** Before and after the active step, with what an open editor would add. Pages show `after`. */
  before: Snapshot;
  after: Snapshot;
  /** After the active step, without what an open editor would add. Editors start from it. */
  drafted: Snapshot;
  /** The moves that lead there in the active step. Undefined while `drafted` lags behind the draft. */
  draftedMoves: Move[] | undefined;
  /** What the active step does. Undefined while the draft is empty. */
  result: StepResult | undefined;
  results: StepResult[];
  /** Every step that is previewed, those up to the active one, and those that Apply would write. */
  steps: Step[];
  shownSteps: Step[];
  savedSteps: Step[];
  simulated: ReadonlySet<Change>;
  objection: Objection | undefined;
  /** Why the draft cannot be previewed, such as a change that names a resource that is gone. */
  error: Error | null;
  retry: () => void;
  /** The results are still those of the draft as it was a moment ago. */
  isStale: boolean;
}

const ViewContext = createContext<ClusterView | null>(null);

export function useCluster(): ClusterView {
  const view = use(ViewContext);
  if (!view) throw new Error('useCluster works only inside the pages of a cluster.');
  return view;
}

interface ProviderProps {
  stored: ClusterState;
  children: ReactNode;
}

/** The state reaches the pages through the draft, so that they never meet a draft that is meant for another revision. */
export function ClusterProvider({ stored: latest, children }: ProviderProps): ReactNode {
  const store = useDraft();
  const { stored } = useDraftState();
  useLayoutEffect(() => store.follow(latest), [store, latest]);
  const [isFollowing, setFollowing] = useState(false);
  if (!isFollowing && stored === latest) setFollowing(true);
  return isFollowing && stored && <ViewProvider stored={stored}>{children}</ViewProvider>;
}

function ViewProvider({ stored, children }: ProviderProps): ReactNode {
  useEarlyRequest();
  const { draft, proposal } = useDraftState();
  const { preview: kept, isPending, isStale: isKeptStale } = usePreview(stored, draft);
  // A reload or a link must not show the stored cluster first, while the draft's preview loads.
  const [isReady, setReady] = useState(false);
  if (!isReady && !isPending) setReady(true);
  const { preview = kept, error, isStale, retry } = usePreview(stored, proposal);

  const view = useMemo((): ClusterView => {
    const { name, revision, connected, cluster } = stored;
    const steps = isEmpty(proposal) ? [] : proposal.steps;
    const simulated = simulatedChanges(steps, stored);
    const stepIn = ({ results }: Preview, { active } = proposal): number =>
      Math.min(active, results.length - 1);
    return {
      name,
      revision,
      connected,
      manager: cluster.manager,
      stored,
      before: preview?.snapshots[stepIn(preview)] ?? stored,
      after: preview?.snapshots[stepIn(preview) + 1] ?? stored,
      drafted: kept?.snapshots[stepIn(kept, draft) + 1] ?? stored,
      draftedMoves: isKeptStale ? undefined : (kept?.results[draft.active]?.moves ?? []),
      result: preview?.results[stepIn(preview)],
      results: preview?.results ?? [],
      steps,
      shownSteps: error ? [] : steps.slice(0, proposal.active + 1),
      savedSteps: savedSteps(steps, simulated),
      simulated,
      objection: preview?.objection,
      error,
      retry,
      isStale,
    };
  }, [stored, draft, proposal, preview, kept, error, retry, isStale, isKeptStale]);

  return isReady ? (
    <ViewContext value={view}>{children}</ViewContext>
  ) : (
    <Loading label="Previewing the draft" />
  );
}

/** Asks for the preview as the draft changes, so that the server works while the page is redrawn. */
function useEarlyRequest(): void {
  const store = useDraft();
  useEffect(
    () =>
      store.subscribe(() => {
        const { stored, proposal } = store.getState();
        if (stored && !isEmpty(proposal))
          void queryClient.prefetchQuery(previewQuery(stored, proposal.steps));
      }),
    [store],
  );
}

interface PreviewState {
  preview: Preview | undefined;
  error: Error | null;
  isStale: boolean;
  isPending: boolean;
  retry: () => void;
}

function usePreview(stored: ClusterState, draft: Draft): PreviewState {
  const options = previewQuery(stored, isEmpty(draft) ? [] : draft.steps);
  const { data, error, isPlaceholderData, isPending, refetch } = useQuery({
    ...options,
    placeholderData: keepPreviousData,
    ...(isEmpty(draft) && { enabled: false, initialData: NOTHING }),
  });
  const preview = data === NOTHING ? undefined : data;
  const retry = useCallback(() => void refetch(), [refetch]);
  return { preview, error, isStale: isPlaceholderData || isPending, isPending, retry };
}

/** Stands for the preview of an empty draft, so that the next draft never shows an older one's while it loads. */
const NOTHING: Preview = { revision: 0, results: [], snapshots: [], objection: undefined };
