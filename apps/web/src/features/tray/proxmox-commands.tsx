import type { Step } from '@berth/model';
import { Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useCluster } from '../../cluster';
import { CodeBlock, Loaded, Warnings } from '../../ui';
import { commandsQuery } from '../connection/queries';

/** The saved edits as commands for the real cluster. */
export function ProxmoxCommands({ steps }: { steps: Step[] }): ReactNode {
  const query = useQuery(commandsQuery(useCluster(), steps));
  return (
    <Loaded query={query}>
      {({ scripts: [script], notes }) => (
        <Stack gap="xs">
          <Text c="dimmed">
            {script
              ? 'Paste this as root on any node. It waits where the manager must act first, and stops at an error.'
              : 'Nothing here has a command.'}
          </Text>
          {script && <CodeBlock code={script} label="the commands" />}
          <Warnings notes={notes} />
        </Stack>
      )}
    </Loaded>
  );
}
