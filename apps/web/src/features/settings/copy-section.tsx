import { Button } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, inCluster, unwrap } from '../../api';
import { useCluster } from '../../cluster';
import { FormDialog, Section } from '../../ui';
import { ClusterNameField, isClusterName } from '../../cluster/name-field';
import { startAfresh, useFreeName, useOpenCluster } from '../../cluster/new-cluster';

export function CopySection(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const copy = (
    <Button variant="default" onClick={() => setOpen(true)}>
      Make a copy
    </Button>
  );
  return (
    <Section
      title="Copy"
      description="A standalone copy is safe to experiment on: nothing done to it reaches this cluster."
      actions={copy}
    >
      {isOpen && <CopyDialog onClose={() => setOpen(false)} />}
    </Section>
  );
}

function CopyDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { name: source } = useCluster();
  const [name, setName] = useState(useFreeName()(`${source.slice(0, 56)}-copy`));
  const openCluster = useOpenCluster();
  const copy = useMutation({
    mutationFn: () =>
      unwrap(api.POST('/api/v1/clusters/{name}/copy', { ...inCluster(source), body: { name } })),
    onSuccess: () => startAfresh(name),
  });
  return (
    <FormDialog
      title={`Copy ${source}`}
      submitLabel="Copy"
      status={copy}
      disabled={!isClusterName(name)}
      onSubmit={() => copy.mutate(undefined, { onSuccess: openCluster })}
      onClose={onClose}
    >
      <ClusterNameField label="Name of the copy" value={name} onChange={setName} />
    </FormDialog>
  );
}
