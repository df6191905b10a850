import type { Step } from '@berth/model';
import { Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Fragment, type ReactNode } from 'react';
import { useCluster } from '../../cluster';
import { CodeBlock, Eyebrow, Loaded, Warnings } from '../../ui';
import { commandsQuery } from '../connection/queries';

/** The saved edits as commands for the real cluster. */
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
