import { Button, Group, TagsInput } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, inCluster, unwrap } from '../../api';
import { derivedKey, refreshCluster, useCluster } from '../../cluster';
import { merge } from '../../draft';
import { useCanWrite } from '../../session';
import { FormDialog, Section, Tag } from '../../ui';

const readLabels = async (name: string): Promise<string[]> =>
  (await unwrap(api.GET('/api/v1/clusters/{name}/labels', inCluster(name)))).labels;

export function LabelsSection(): ReactNode {
  const view = useCluster();
  const { data: labels } = useQuery({
    queryKey: derivedKey(view, 'labels'),
    queryFn: () => readLabels(view.name),
  });
  const [opened, setOpened] = useState<string[]>();
  const edit = useCanWrite() && (
    <Button variant="default" disabled={!labels} onClick={() => setOpened(labels)}>
      Edit the labels
    </Button>
  );
  return (
    <Section title="Labels" description="The list of clusters can be filtered by them." actions={edit}>
      {labels && labels.length > 0 && (
        <Group gap={6}>
          {labels.map((label) => (
            <Tag key={label} label={label} />
          ))}
        </Group>
      )}
      {opened && <LabelsDialog opened={opened} onClose={() => setOpened(undefined)} />}
    </Section>
  );
}

function LabelsDialog({ opened, onClose }: { opened: string[]; onClose: () => void }): ReactNode {
  const { name } = useCluster();
  const [typed, setTyped] = useState(opened);
  const save = useMutation({
    mutationFn: async () => {
      const labels = merge(opened, typed, await readLabels(name)).value;
      await unwrap(api.PUT('/api/v1/clusters/{name}/labels', { ...inCluster(name), body: { labels } }));
    },
    onSuccess: () => refreshCluster(name).then(onClose),
  });
  return (
    <FormDialog
      title={`Labels of ${name}`}
      submitLabel="Save"
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <TagsInput
        data-autofocus
        label="Labels"
        description="Single words, such as production or site:east."
        splitChars={[',', ' ']}
        value={typed}
        onChange={setTyped}
      />
    </FormDialog>
  );
}
