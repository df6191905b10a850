import { listOf } from '@berth/model';
import { Anchor, Button } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { useState, type ReactNode } from 'react';
import { api, inCluster, unwrap } from '../../api';
import {
  labelOf,
  MoveList,
  previewQuery,
  refreshCluster,
  UnsupportedNotices,
  useCluster,
} from '../../cluster';
import { useCanWrite } from '../../session';
import { countOf, Dialog, FormDialog, Notice } from '../../ui';
import { PacemakerActions } from '../pacemaker/actions';
import { RescueButton } from '../planning/rescue';

/** What is wrong with the cluster as stored. The tray says the same of a draft. */
export function StandingNotices(): ReactNode {
  const { name, stored } = useCluster();
  const { cluster, quorate, troubles, droppedRules, unsupported } = stored;
  const seeRules = (
    <Anchor
      renderRoot={(props) => (
        <Link {...props} to="/clusters/$name/rules" params={{ name }} search={{ state: 'dropped' }} />
      )}
    >
      See why
    </Anchor>
  );
  return (
    <>
      {!quorate && (
        <Notice tone="bad" title="No quorum">
          Too few votes are left, so the manager recovers nothing.
        </Notice>
      )}
      {quorate && troubles.length > 0 && (
        <Notice
          tone="bad"
          title={`${countOf(troubles.length, 'resource')} in trouble`}
          action={<RescueButton />}
        >
          {listOf(troubles.map(({ resource }) => labelOf(cluster, resource)))}.
        </Notice>
      )}
      {droppedRules.length > 0 && (
        <Notice tone="bad" title={countOf(droppedRules.length, 'dropped rule')} action={seeRules}>
          The manager ignores {listOf(droppedRules)}.
        </Notice>
      )}
      <UnsupportedNotices unsupported={unsupported} />
      <PendingMoves />
    </>
  );
}

/** An import keeps a cluster as it was observed, and the manager may not have been done with it. */
function PendingMoves(): ReactNode {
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
