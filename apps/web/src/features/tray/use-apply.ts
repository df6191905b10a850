import type { Step } from '@berth/model';
import { useIsMutating, useMutation, useQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent } from 'react';
import { api, ApiError, hasStatus, inCluster, unwrap } from '../../api';
import { refreshCluster, swapInState, useCluster, writeKey } from '../../cluster';
import { changesOf, useDraft, useDraftState } from '../../draft';
import { countOf, notifyDone, notifyFailure } from '../../ui';

export interface Applying {
  apply: (steps: Step[], revision: number) => void;
  isPending: boolean;
  /** Why the last write was refused. */
  refusal: Error | null;
  dismissRefusal: () => void;
  /** Set while the answer to a write is lost: whether the server could be asked since, and does not have it. */
  lost: { isUnstored: boolean } | undefined;
}

interface Write {
  id: string;
  steps: Step[];
  revision: number;
  comment: string | undefined;
  isRepeat: boolean;
}

const ASK_AGAIN_MS = 2000;

/** `crypto.randomUUID` is missing on a page served over plain HTTP. */
function newWriteId(): string {
  const digit = (): string => (crypto.getRandomValues(new Uint8Array(1))[0]! % 16).toString(16);
  return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replaceAll('x', digit);
}

const hasCode = (error: unknown, code: string): boolean => error instanceof ApiError && error.code === code;

/** Berth itself said no. To a repeated write, "in progress" may only mean that the first is still under way. */
function isRefusal(error: Error, { isRepeat }: Write): boolean {
  const isAnswer = error instanceof ApiError && error.code !== undefined;
  return isAnswer && !(isRepeat && error.code === 'write-in-progress');
}

/** The write of the draft. It outlives the review, and a reload, until its fate is known. */
export function useApply({
  isReviewing,
  onApplied,
}: {
  isReviewing: boolean;
  onApplied: () => void;
}): Applying {
  const { name, revision } = useCluster();
  const draft = useDraft();
  const { openWrite, comment } = useDraftState();
  const isPending = useIsMutating({ mutationKey: writeKey(name) }) > 0;

  const conclude = async (id: string, changes: number): Promise<void> => {
    await swapInState(name, (state) => {
      onApplied();
      draft.applied(id, state);
    });
    notifyDone(`Applied ${countOf(changes, 'change')} to ${name}.`);
  };

  const write = useMutation({
    mutationKey: writeKey(name),
    mutationFn: ({ isRepeat: _isRepeat, ...body }: Write) =>
      unwrap(api.POST('/api/v1/clusters/{name}/changes', { ...inCluster(name), body })).catch(
        (error: unknown) => {
          if (!hasCode(error, 'already-applied')) throw error;
        },
      ),
    onSuccess: (_answer, { id, steps }) => conclude(id, changesOf(steps).length),
    onError: (error, sent) => {
      if (!isRefusal(error, sent)) return undefined;
      // The database may have gone away just after it stored the write.
      if (!hasStatus(error, 503)) draft.refused(sent.id);
      if (!isReviewing) notifyFailure(new Error(`The draft of ${name} was not applied. ${error.message}`));
      return refreshCluster(name);
    },
  });

  const lostId = isPending ? undefined : openWrite;
  const { data: entries, isError } = useQuery({
    queryKey: ['writes', name, lostId, revision],
    queryFn: async ({ signal }) => {
      const params = { path: { name }, query: { write: lostId } };
      return (await unwrap(api.GET('/api/v1/clusters/{name}/history', { params, signal }))).items;
    },
    enabled: lostId !== undefined,
    refetchInterval: ASK_AGAIN_MS,
    retry: false,
    gcTime: 0,
  });
  const storedChanges = entries?.[0]?.counts.changes;
  const onFound = useEffectEvent((id: string, changes: number) => void conclude(id, changes));
  useEffect(() => {
    if (lostId && storedChanges !== undefined) onFound(lostId, storedChanges);
  }, [lostId, storedChanges]);

  const refusal = write.isError && isRefusal(write.error, write.variables) ? write.error : null;
  return {
    apply: (steps, reviewed) => {
      const id = draft.send(newWriteId());
      write.mutate({
        id,
        steps,
        revision: reviewed,
        comment: comment.trim() || undefined,
        isRepeat: id === openWrite,
      });
    },
    isPending,
    refusal,
    dismissRefusal: () => write.isError && write.reset(),
    lost: lostId === undefined || refusal ? undefined : { isUnstored: !isError && entries?.length === 0 },
  };
}
