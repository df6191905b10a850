import { LIMITS, type Manager } from '@berth/model';
import { Button, FileButton, Pill, Tabs, Text, Textarea } from '@mantine/core';
import { IconFileUpload } from '@tabler/icons-react';
import { omit, sumBy } from 'es-toolkit';
import { useRef, useState, type ReactNode } from 'react';
import { MANAGER_NAMES } from '../../cluster';
import { CodeBlock, formatBytes, notifyFailure } from '../../ui';
import classes from './files-input.module.css';

const PASTED = 'pasted text';

const SOURCES: Record<Manager, { where: string; commands: string }> = {
  proxmox: {
    where: 'Run this as root on any node, and bring the files in ~/berth. A cluster need not have them all.',
    commands: [
      'mkdir -p ~/berth && cd ~/berth',
      'cp /etc/pve/ha/*.cfg /etc/pve/corosync.conf .',
      "grep -E '^(crs|ha):' /etc/pve/datacenter.cfg > datacenter.cfg",
      'pvesh get /cluster/resources --output-format json > cluster-resources.json',
      'pvesh get /cluster/ha/status/manager_status --output-format json > manager-status.json',
    ].join('\n'),
  },
  pacemaker: { where: 'Run this as root on any node.', commands: 'cibadmin --query > cib.xml' },
};

type Files = Record<string, string>;

interface FilesState {
  /** The text of each file by its name, and of what was pasted. */
  files: Files;
  isEmpty: boolean;
  update: (change: (files: Files) => Files) => void;
}

export function useFilesInput(): FilesState {
  const [files, update] = useState<Files>({});
  return { files, update, isEmpty: Object.keys(files).length === 0 };
}

async function read(files: File[]): Promise<Files> {
  if (files.length > LIMITS.importFiles || sumBy(files, ({ size }) => size) > LIMITS.importBytes)
    throw new Error(
      `An import takes ${LIMITS.importFiles} files and ${formatBytes(LIMITS.importBytes)} at most.`,
    );
  return Object.fromEntries(
    await Promise.all(files.map(async (file) => [file.name, await file.text()] as const)),
  );
}

export function FilesInput({
  input,
  manager = 'proxmox',
}: {
  input: FilesState;
  manager?: Manager;
}): ReactNode {
  const { files, update } = input;
  const [isOver, setOver] = useState(false);
  const forgetChoice = useRef<() => void>(null);
  const names = Object.keys(files).filter((name) => name !== PASTED);
  const add = (chosen: File[]): void => {
    read(chosen).then((added) => update((old) => ({ ...old, ...added })), notifyFailure);
    // Otherwise choosing a corrected file of the same name would go unnoticed.
    forgetChoice.current?.();
  };

  return (
    <>
      <Tabs defaultValue={manager}>
        <Tabs.List>
          {Object.entries(MANAGER_NAMES).map(([value, label]) => (
            <Tabs.Tab key={value} value={value}>
              From {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {Object.entries(SOURCES).map(([value, { where, commands }]) => (
          <Tabs.Panel key={value} value={value}>
            <Text c="dimmed" my="xs">
              {where}
            </Text>
            <CodeBlock code={commands} label="the commands" />
          </Tabs.Panel>
        ))}
      </Tabs>
      <div
        className={classes.zone}
        data-testid="drop-zone"
        data-over={isOver || undefined}
        onDragOver={(event) => {
          event.preventDefault();
          setOver(true);
        }}
        onDragLeave={() => setOver(false)}
        onDrop={(event) => {
          event.preventDefault();
          setOver(false);
          add([...event.dataTransfer.files]);
        }}
      >
        <IconFileUpload size={18} aria-hidden />
        Drop the files here, or
        <FileButton multiple resetRef={forgetChoice} onChange={add}>
          {(props) => (
            <Button {...props} variant="default" size="compact-sm">
              Choose files
            </Button>
          )}
        </FileButton>
        {names.length > 0 && (
          <Pill.Group w="100%" gap={4} style={{ justifyContent: 'center' }}>
            {names.map((name) => (
              <Pill
                key={name}

                withRemoveButton
                removeButtonProps={{ 'aria-label': `Remove ${name}`, 'aria-hidden': false, tabIndex: 0 }}
                onRemove={() => update((old) => omit(old, [name]))}
              >
                {name}
              </Pill>
            ))}
          </Pill.Group>
        )}
      </div>
      <Textarea
        className={classes.paste}
        label="Or paste"
        placeholder="The text of these files, or the output of ha-manager status"
        rows={4}
        resize="vertical"
        spellCheck={false}
        value={files[PASTED] ?? ''}
        onChange={({ currentTarget: { value } }) =>
          update((old) => (value === '' ? omit(old, [PASTED]) : { ...old, [PASTED]: value }))
        }
      />
    </>
  );
}
