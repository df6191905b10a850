import { listOf, type MoveOption } from '@berth/model';
import { Checkbox, Radio } from '@mantine/core';
import { IconBan, IconCheck, IconLink, IconMapPin } from '@tabler/icons-react';
import { sortBy } from 'es-toolkit';
import { useId, useState, type ReactNode } from 'react';
import { findResource, labelOf, Reasons, useCluster, useDraftActions } from '../../cluster';
import { FormDialog, Loaded, MeterBar, Notice, useParam } from '../../ui';
import classes from './move-dialog.module.css';
import { useExplained } from './use-explained';

export function MoveDialog({ id }: { id: string }): ReactNode {
  const { cluster } = useCluster().after;
  const [, setMove] = useParam('move');
  const { move } = useDraftActions();
  const [target, setTarget] = useState<string>();
  const [relocate, setRelocate] = useState(false);
  const explained = useExplained(id, { motion: true });
  const kind = findResource(cluster, id)?.kind;
  const close = (): void => setMove(undefined);

  return (
    <FormDialog
      title={`Move ${labelOf(cluster, id)}`}
      submitLabel="Add to draft"
      size={680}
      disabled={target === undefined}
      onSubmit={() => {
        move(id, target!, relocate);
        close();
      }}
      onClose={close}
    >
      <Loaded query={explained}>
        {({ motion }) => (
          <ul className={classes.options} aria-label="Nodes">
            {sortBy(motion?.[id] ?? [], [({ blockers }) => blockers.length > 0]).map((option) => (
              <Option
                key={option.node}
                option={option}
                checked={option.node === target}
                onChoose={setTarget}
              />
            ))}
          </ul>
        )}
      </Loaded>
      {kind === 'vm' && (
        <Checkbox
          label="Stop it and start it there, instead of migrating it live"
          checked={relocate}
          onChange={(event) => setRelocate(event.currentTarget.checked)}
        />
      )}
      {kind === 'ct' && <Notice tone="warn">A container restarts when it moves.</Notice>}
    </FormDialog>
  );
}

interface OptionProps {
  option: MoveOption;
  checked: boolean;
  onChoose: (node: string) => void;
}

function Option({ option: { node, blockers, along }, checked, onChoose }: OptionProps): ReactNode {
  const { cluster, loads } = useCluster().after;
  const noteId = useId();
  const meter = loads.find((load) => load.node === node)?.meters.at(-1);
  const isHome = blockers[0]?.code === 'already-there';
  const isBlocked = blockers.length > 0;
  const NoteIcon = isHome ? IconMapPin : isBlocked ? IconBan : along.length > 0 ? IconLink : IconCheck;
  const partners = listOf(along.map((id) => labelOf(cluster, id)));
  return (
    <li className={classes.option}>
      <Radio
        size="xs"
        name="target"
        label={node}
        aria-describedby={noteId}
        checked={checked}
        disabled={isBlocked}
        onChange={() => onChoose(node)}
      />
      <span id={noteId} className={classes.note} data-tone={isHome ? 'neutral' : isBlocked ? 'bad' : 'good'}>
        <NoteIcon size={15} aria-hidden />
        <span>
          {isBlocked ? <Reasons reasons={blockers} /> : partners ? `Along with it: ${partners}.` : 'Allowed.'}
        </span>
      </span>
      {meter && <MeterBar meter={meter} />}
    </li>
  );
}
