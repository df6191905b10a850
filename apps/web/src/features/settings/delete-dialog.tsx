import { Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { useState, type ReactNode } from 'react';
import { api, inCluster, unwrap } from '../../api';
import { refreshCluster, useCluster, writeKey } from '../../cluster';
import { useDraft } from '../../draft';
import { FormDialog, notifyDone, TextField } from '../../ui';

export function DeleteClusterDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { name } = useCluster();
  const [typed, setTyped] = useState('');
  const draft = useDraft();
  const navigate = useNavigate();
  const remove = useMutation({
    mutationKey: writeKey(name),
    mutationFn: () => unwrap(api.DELETE('/api/v1/clusters/{name}', inCluster(name))),
    onSuccess: async () => {
      await navigate({ to: '/' });
      draft.reset();
      notifyDone(`Deleted ${name}.`);
      await refreshCluster(name);
    },
  });
  return (
    <FormDialog
      title={`Delete ${name}?`}
      submitLabel="Delete"
      danger
      status={remove}
      disabled={typed !== name}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      <Text>Its rules and its history go with it, and this cannot be undone.</Text>
      <TextField data-autofocus label={`Type ${name} to confirm`} value={typed} onChange={setTyped} />
    </FormDialog>
  );
}
