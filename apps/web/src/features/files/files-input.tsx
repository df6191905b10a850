import { COLLECTING, countOf, managerSchema, type Manager } from '@berth/model';
import { Button, Loader, Pill, Tabs, Text, Textarea } from '@mantine/core';
import { IconFileUpload } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { omit } from 'es-toolkit';
import { useRef, useState, type ReactNode } from 'react';
import { MANAGERS } from '../../managers';
import { CodeBlock, notifyFailure } from '../../ui';
import classes from './files-input.module.css';
import { droppedFiles, pathsOf, readUploads, type Chosen, type Files } from './uploads';

const INSTRUCTIONS: Record<Manager, string> = {
  proxmox: `Paste this as root on any node, and bring ${COLLECTING.proxmox.file}. It only reads, and copies no password or key.`,
  pacemaker: `Run this as root on any node, and bring ${COLLECTING.pacemaker.file}.`,
};

interface FilesState {
  /** The files of each file or folder that was chosen. */
  uploads: Record<string, Files>;
  pasted: string;
  isReading: boolean;
  /** There is something to import, and all of it has been read. */
  isReady: boolean;
  files: () => Files;
  add: (chosen: Chosen[] | Promise<Chosen[]>) => void;
  remove: (name: string) => void;
  paste: (text: string) => void;
}

/** `isWanted` tells which of a folder's files to send, if they are not those of an import. */
export function useFilesInput(isWanted?: (path: string) => boolean): FilesState {
  const [uploads, setUploads] = useState<Record<string, Files>>({});
  const [pasted, paste] = useState('');
  const reading = useMutation({
    mutationFn: async (chosen: Chosen[] | Promise<Chosen[]>) => readUploads(await chosen, isWanted),
    onSuccess: (added) => setUploads((old) => ({ ...old, ...added })),
    onError: notifyFailure,
    networkMode: 'always',
  });
  const pastedFiles = pasted.trim() === '' ? [] : [{ 'pasted text': pasted }];
  const all = [...Object.values(uploads), ...pastedFiles];
  return {
    uploads,
    pasted,
    isReading: reading.isPending,
    isReady: all.length > 0 && !reading.isPending,
    files: () => Object.fromEntries(all.flatMap((files) => Object.entries(files))),
    add: reading.mutate,
    remove: (name) => setUploads((old) => omit(old, [name])),
    paste,
  };
}

/** `manager` is that of a cluster which exists. Without it, the user chooses. */
export function FilesInput({ input, manager }: { input: FilesState; manager?: Manager }): ReactNode {
  return (
    <>
      {manager ? (
        <div>
          <Instructions manager={manager} />
        </div>
      ) : (
        <Tabs defaultValue="proxmox">
          <Tabs.List mb="xs">
            {managerSchema.options.map((value) => (
              <Tabs.Tab key={value} value={value}>
                From {MANAGERS[value].name}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          {managerSchema.options.map((value) => (
            <Tabs.Panel key={value} value={value}>
              <Instructions manager={value} />
            </Tabs.Panel>
          ))}
        </Tabs>
      )}
      <DropZone input={input} />
      <Textarea
        className={classes.paste}
        label="Or paste"
        placeholder="The text of the files, or the output of ha-manager status"
        rows={4}
        resize="vertical"
        spellCheck={false}
        value={input.pasted}
        onChange={({ currentTarget }) => input.paste(currentTarget.value)}
      />
    </>
  );
}

function Instructions({ manager }: { manager: Manager }): ReactNode {
  return (
    <>
      <Text c="dimmed" mb="xs">
        {INSTRUCTIONS[manager]}
      </Text>
      <div className={classes.command}>
        <CodeBlock code={COLLECTING[manager].command} label="the command" />
      </div>
    </>
  );
}

export function DropZone({ input }: { input: FilesState }): ReactNode {
  const [isOver, setOver] = useState(false);
  const chooser = useRef<HTMLInputElement>(null);
  const choose = (isFolder: boolean): void => {
    chooser.current!.webkitdirectory = isFolder;
    chooser.current!.click();
  };
  return (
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
        input.add(droppedFiles(event.dataTransfer));
      }}
    >
      {input.isReading ? (
        <Loader size={18} component="output" aria-label="Reading" />
      ) : (
        <IconFileUpload size={18} aria-hidden />
      )}
      Drop an archive, files or a folder here, or
      <Button variant="default" size="compact-sm" onClick={() => choose(false)}>
        Choose files
      </Button>
      <Button variant="default" size="compact-sm" onClick={() => choose(true)}>
        Choose a folder
      </Button>
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          input.add(pathsOf([...(currentTarget.files ?? [])]));
          // Otherwise choosing a corrected file of the same name would go unnoticed.
          currentTarget.value = '';
        }}
      />
      <Pill.Group w="100%" gap={4} className={classes.chosen}>
        {Object.entries(input.uploads).map(([name, files]) => (
          <Pill
            key={name}
            withRemoveButton
            removeButtonProps={{ 'aria-label': `Remove ${name}`, 'aria-hidden': false, tabIndex: 0 }}
            onRemove={() => input.remove(name)}
          >
            {name.endsWith('/') ? `${name} (${countOf(Object.keys(files).length, 'file')})` : name}
          </Pill>
        ))}
      </Pill.Group>
    </div>
  );
}
