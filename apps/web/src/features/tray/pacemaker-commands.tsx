import type { Step } from '@berth/model';
import { SegmentedControl, Stack, Text } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, inCluster, unwrap } from '../../api';
import { derivedKey, useCluster } from '../../cluster';
import { CodeBlock, Loaded, Warnings } from '../../ui';

const TOOLS = ['pcs', 'crm'] as const;

/** The saved edits as commands for the real cluster. */
export function PacemakerCommands({ steps }: { steps: Step[] }): ReactNode {
  const view = useCluster();
  const [tool, setTool] = useLocalStorage<(typeof TOOLS)[number]>({
    key: 'berth:pacemaker-tool',
    defaultValue: 'pcs',
    getInitialValueInEffect: false,
  });
  const script = useQuery({
    queryKey: derivedKey(view, tool, steps),
    queryFn: ({ signal }) =>
      unwrap(
        api.POST(`/api/v1/clusters/{name}/${tool}`, { ...inCluster(view.name), body: { steps }, signal }),
      ),
    gcTime: 0,
  });
  return (
    <Stack gap="sm">
      <SegmentedControl aria-label="Tool" data={[...TOOLS]} value={tool} onChange={setTool} w="fit-content" />
      <Loaded query={script} label="Writing the commands">
        {({ commands, notes }) => (
          <>
            {commands.length > 0 && <CodeBlock label="the commands" code={commands.join('\n')} />}
            {commands.length + notes.length === 0 && (
              <Text c="dimmed">Nothing changes on the real cluster.</Text>
            )}
            <Warnings notes={notes} />
          </>
        )}
      </Loaded>
    </Stack>
  );
}
