import { Button } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, inCluster, unwrap } from '../../api';
import { MoveList, previewQuery, refreshCluster, useCluster } from '../../cluster';
import { useCanWrite } from '../../session';
import { countOf, Dialog, FormDialog, Notice } from '../../ui';
import { PacemakerActions } from '../pacemaker/actions';

/** An import keeps a cluster as it was observed, and the manager may not have been done with it. */
export function PendingMoves(): ReactNode {
  const { name, revision, connected, stored } = useCluster();
  const [isOpen, setOpen] = useState(false);
  const canCarryOut = useCanWrite() && !connected;
  const result = useQuery(previewQuery(stored, [{ changes: [] }])).data?.results[0];
  const close = (): void => setOpen(false);
  const carryOut = useMutation({
    mutationFn: () =>
      unwrap(
        api.POST('/api/v1/clusters/{name}/changes', { ...inCluster(name), body: { changes: [], revision } }),
      ),
    onSuccess: close,
    onSettled: () => refreshCluster(name),
  });
  // Pacemaker may also have something to stop, start or promote where it is.
  const pending = result?.actions ?? result?.moves ?? [];
  if (!result || pending.length === 0) return null;

  const title = countOf(pending.length, result.actions ? 'pending action' : 'pending move');
  const list = result.actions ? <PacemakerActions result={result} /> : <MoveList moves={result.moves} />;
  const show = (
    <Button variant="default" size="compact-xs" onClick={() => setOpen(true)}>
      Show
    </Button>
  );
  return (
    <>
      <Notice tone="info" title={title} action={show}>
        The manager would do this with no change at all, so every preview includes it.
      </Notice>
      {isOpen &&
        (canCarryOut ? (
          <FormDialog
            title={title}
            submitLabel="Record them as done"
            status={carryOut}
            onSubmit={carryOut.mutate}
            onClose={close}
          >
            {list}
          </FormDialog>
        ) : (
          <Dialog title={title} onClose={close}>
            {list}
          </Dialog>
        ))}
    </>
  );
}
