import { UPLOAD_MINUTES, uploadTimerCommands } from '@berth/model';
import { Button, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, unwrap } from '../../api';
import { useCluster } from '../../cluster';
import { useAdministersBerth } from '../../session';
import { FormDialog, Notice, Section } from '../../ui';
import { SecretDialog } from '../accounts/secret-dialog';

/** For a cluster that is not connected. */
export function UploadTimerSection(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (!useAdministersBerth()) return null;
  const open = (
    <Button variant="default" onClick={() => setOpen(true)}>
      Set up a timer…
    </Button>
  );
  return (
    <>
      <Section
        title="Keep it fresh"
        description={`Have one of its nodes send the cluster’s files every ${UPLOAD_MINUTES} minutes.`}
        actions={open}
      />
      {isOpen && <UploadTimerDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function UploadTimerDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { name: cluster, after } = useCluster();
  const [address, setAddress] = useState(location.origin);
  const [name, setName] = useState(`timer-${cluster}`.toLowerCase().slice(0, 64));
  const issue = useMutation({
    mutationFn: () =>
      unwrap(
        api.POST('/api/v1/tokens', {
          body: { name, role: 'uploader', clusters: [cluster], expiresAt: null },
        }),
      ),
    gcTime: 0,
  });
  const origin = /^https?:\/\/[\w.:[\]-]+(?=\/|$)/.exec(address.trim())?.[0];

  if (issue.data && origin) {
    const commands = uploadTimerCommands({
      manager: after.cluster.manager,
      origin,
      cluster,
      secret: issue.data.secret,
    });
    return (
      <SecretDialog title="Lines for one node" secret={commands} label="the lines" onClose={onClose}>
        Paste them as root. They send the files once, and then start the timer. They hold the token, which is
        shown only now.
      </SecretDialog>
    );
  }
  return (
    <FormDialog
      title="Set up a timer"
      submitLabel="Issue the token"
      disabled={!origin}
      status={issue}
      onSubmit={issue.mutate}
      onClose={onClose}
    >
      <Text>
        The token can only send files for {cluster}. Each upload replaces what is stored, so an edit made only
        in Berth is lost.
      </Text>
      <TextInput label="Token name" required value={name} onChange={({ target }) => setName(target.value)} />
      <TextInput
        label="Berth’s address, as the node reaches it"
        required
        value={address}
        error={!origin && 'Give an http:// or https:// address.'}
        onChange={({ target }) => setAddress(target.value)}
      />
      {origin?.startsWith('http:') && (
        <Notice tone="warn">Without HTTPS, the token and the files travel in the clear.</Notice>
      )}
    </FormDialog>
  );
}
