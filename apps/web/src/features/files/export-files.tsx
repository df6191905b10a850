import type { Manager, Step } from '@berth/model';
import { Button, Group, List, SegmentedControl, Stack } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, inCluster, unwrap } from '../../api';
import { derivedKey, useCluster, usesGroups } from '../../cluster';
import { downloadText, Id, Loaded, useShowMore } from '../../ui';

const HAS_RELEASES: Record<Manager, boolean> = { proxmox: true, pacemaker: false };

interface ExportFilesProps {
  /** Export the cluster as it would be after these. */
  steps?: Step[];
  /** Without it, the user chooses. */
  release?: 8 | 9;
}

export function ExportFiles({ steps = [], release: fixed }: ExportFilesProps): ReactNode {
  const view = useCluster();
  const hasReleases = HAS_RELEASES[view.manager];
  const [chosen, setChosen] = useState<8 | 9>(
    usesGroups((steps.length > 0 ? view.after : view.stored).cluster) ? 8 : 9,
  );
  const body = { steps, release: hasReleases ? (fixed ?? chosen) : undefined };
  const exported = useQuery({
    queryKey: derivedKey(view, 'export', body),
    queryFn: ({ signal }) =>
      unwrap(api.POST('/api/v1/clusters/{name}/export', { ...inCluster(view.name), body, signal })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  return (
    <Stack gap="sm">
      {hasReleases && !fixed && (
        <SegmentedControl
          w="fit-content"
          aria-label="The release that will read the files"
          data={([8, 9] as const).map((value) => ({ value, label: `For Proxmox VE ${value}` }))}
          value={chosen}
          onChange={setChosen}
        />
      )}
      <Loaded query={exported} label="Writing the files">
        {({ files, notes }) => (
          <>
            <Group gap="xs">
              {Object.entries(files).map(([name, text]) => (
                <Button
                  key={name}
                  variant="default"
                  aria-label={`Download ${name}`}
                  disabled={exported.isPlaceholderData}
                  leftSection={<IconDownload size={14} />}
                  onClick={() => downloadText(name, text)}
                >
                  <Id>{name}</Id>
                </Button>
              ))}
            </Group>
            <Notes notes={notes} />
          </>
        )}
      </Loaded>
    </Stack>
  );
}

function Notes({ notes }: { notes: string[] }): ReactNode {
  const [shown, more] = useShowMore(notes, 8);
  return (
    <>
      <List size="sm" c="dimmed" spacing={2}>
        {shown.map((note) => (
          <List.Item key={note}>{note}</List.Item>
        ))}
      </List>
      {more}
    </>
  );
}
