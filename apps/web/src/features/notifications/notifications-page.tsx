import { Button, Group } from '@mantine/core';
import { IconAlertTriangle, IconBell, IconCircleCheck, IconPlus } from '@tabler/icons-react';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, unwrap } from '../../api';
import { Empty, Id, Loaded, notifyFailure, Page, Section, Soft, Tag, Time } from '../../ui';
import { ForAdministrators } from '../accounts/for-administrators';
import { AddDialog, ClustersDialog, DeleteDialog } from './dialogs';
import { notificationsQuery, refreshNotifications, withId, type Notification } from './queries';

export const NotificationsPage = (): ReactNode => (
  <ForAdministrators title="Notifications">
    <Notifications />
  </ForAdministrators>
);

function Notifications(): ReactNode {
  const [isAdding, setAdding] = useState(false);
  const add = (
    <Button leftSection={<IconPlus size={15} />} onClick={() => setAdding(true)}>
      Add a notification
    </Button>
  );
  const empty = (
    <Empty icon={IconBell} title="Nobody is told yet">
      Add a webhook, as for Slack or Teams, or a mail address.
    </Empty>
  );
  return (
    <Page
      title="Notifications"
      description="Berth speaks up when a verdict gets worse or recovers, a resource is in trouble, a rule is dropped, a prediction misses or data goes stale."
      actions={add}
      layout="narrow"
    >
      <Loaded query={useQuery(notificationsQuery)}>
        {(items) =>
          items.length === 0
            ? empty
            : items.map((each) => <NotificationCard key={each.id} notification={each} />)
        }
      </Loaded>
      {isAdding && <AddDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}

function NotificationCard({ notification }: { notification: Notification }): ReactNode {
  const { id, name, kind, host, clusters, lastAttempt } = notification;
  const [dialog, setDialog] = useState<'clusters' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const test = useMutation({
    mutationFn: () => unwrap(api.POST('/api/v1/notifications/{id}/test', withId(id))),
    onSuccess: refreshNotifications,
    onError: notifyFailure,
  });
  const actions = (
    <>
      <Button variant="default" loading={test.isPending} onClick={() => test.mutate()}>
        Send a test
      </Button>
      <Button variant="default" onClick={() => setDialog('clusters')}>
        Choose clusters
      </Button>
      <Button variant="default" onClick={() => setDialog('delete')}>
        Delete
      </Button>
    </>
  );
  return (
    <Section title={name} actions={actions}>
      <div>
        {kind === 'webhook' ? 'Webhook to' : 'Mail through'} <Id>{host}</Id>, for{' '}
        {clusters?.join(', ') ?? 'all clusters'}
      </div>
      <Group gap="xs" component="output">
        {lastAttempt ? <AttemptResult attempt={lastAttempt} /> : <Soft>Nothing has been sent yet.</Soft>}
      </Group>
      {dialog === 'clusters' && <ClustersDialog notification={notification} onClose={close} />}
      {dialog === 'delete' && <DeleteDialog notification={notification} onClose={close} />}
    </Section>
  );
}

function AttemptResult({
  attempt: { at, failure },
}: {
  attempt: NonNullable<Notification['lastAttempt']>;
}): ReactNode {
  return (
    <>
      {failure ? (
        <Tag label="Not delivered" tone="bad" icon={IconAlertTriangle} />
      ) : (
        <Tag label="Delivered" tone="good" icon={IconCircleCheck} />
      )}
      {failure}
      <Soft>
        <Time at={at} precision="minute" />
      </Soft>
    </>
  );
}
