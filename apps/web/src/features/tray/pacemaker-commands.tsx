import type { Step } from '@berth/model';
import { Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, inCluster, unwrap } from '../../api';
import { derivedKey, useCluster } from '../../cluster';
import { CodeBlock, Loaded, Warnings } from '../../ui';

/** The saved edits as commands for the real cluster. */
export function PacemakerCommands({ steps }: { steps: Step[] }): ReactNode {
  const view = useCluster();
  const script = useQuery({
    queryKey: derivedKey(view, 'pcs', steps),
    queryFn: ({ signal }) =>
      unwrap(api.POST('/api/v1/clusters/{name}/pcs', { ...inCluster(view.name), body: { steps }, signal })),
    gcTime: 0,
  });
  return (
    <Loaded query={script} label="Writing the commands">
      {({ commands, notes }) => (
        <Stack gap="sm">
          {commands.length > 0 && <CodeBlock label="the commands" code={commands.join('\n')} />}
          {commands.length + notes.length === 0 && (
            <Text c="dimmed">Nothing changes on the real cluster.</Text>
          )}
          <Warnings notes={notes} />
        </Stack>
      )}
    </Loaded>
  );
}
