import type { Objection, Step } from '@berth/model';
import { Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Fragment, type ReactNode } from 'react';
import { useCluster } from '../../cluster';
import { CodeBlock, Eyebrow, Loaded, Warnings } from '../../ui';
import { commandsQuery } from './queries';

/** In the Apply dialog of a Proxmox cluster: the saved edits as commands. */
export function ProxmoxCommands({ steps }: { steps: Step[] }): ReactNode {
  const query = useQuery(commandsQuery(useCluster(), steps));
  return (
    <Loaded query={query}>
      {({ scripts, notes }) => (
        <Stack gap="xs">
          <Text c="dimmed">
            {scripts.length === 0
              ? 'Nothing here has a command.'
              : 'Run these as root on any node of the cluster.'}
            {scripts.length > 1 &&
              ' Before each further part, wait until ha-manager status shows nothing moving.'}
          </Text>
          {scripts.map((script, index) => (
            <Fragment key={index}>
              {scripts.length > 1 && <Eyebrow>Part {index + 1}</Eyebrow>}
              <CodeBlock code={script} label={scripts.length > 1 ? `part ${index + 1}` : 'the commands'} />
            </Fragment>
          ))}
          <Warnings notes={notes} />
        </Stack>
      )}
    </Loaded>
  );
}

/** Why these steps would not be sent to a connected cluster. */
export function useLiveObjection(steps: Step[]): Objection | undefined {
  const view = useCluster();
  return useQuery({ ...commandsQuery(view, steps), enabled: view.connected && steps.length > 0 }).data
    ?.objection;
}
