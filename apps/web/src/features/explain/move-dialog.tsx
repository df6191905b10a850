import { listOf, type MoveOption } from '@berth/model';
import { Checkbox, Radio } from '@mantine/core';
import { IconBan, IconCheck, IconLink, IconMapPin } from '@tabler/icons-react';
import { sortBy } from 'es-toolkit';
import { useId, useState, type ReactNode } from 'react';
import { findResource, labelOf, Reasons, useCluster, useDraftActions } from '../../cluster';
import { FormDialog, Loaded, MeterBar, Notice, useParam } from '../../ui';
import classes from './move-dialog.module.css';
import { isOpen, whyItFails } from './move-options';
import { useExplained } from './use-explained';

export function MoveDialog({ id }: { id: string }): ReactNode {
  const { cluster } = useCluster().after;
  const [, setMove] = useParam('move');
  const { move } = useDraftActions();
  const [target, setTarget] = useState<string>();
  const [relocate, setRelocate] = useState(false);
  const explained = useExplained(id, { motion: true });
  const kind = findResource(cluster, id)?.kind;
  const chosen = explained.data?.motion?.[id]?.find(({ node }) => node === target);
  const close = (): void => setMove(undefined);

  return (
    <FormDialog
      title={`Move ${labelOf(cluster, id)}`}
      submitLabel="Add to draft"
      size={680}
      disabled={!chosen || !isOpen(chosen, relocate)}
      onSubmit={() => {
        move(id, target!, relocate);
        close();
      }}
      onClose={close}
    >
      <Loaded query={explained}>
        {({ motion }) => (
          <ul className={classes.options} aria-label="Nodes">
            {sortBy(motion?.[id] ?? [], [(option) => !isOpen(option, true)]).map((option) => (
              <Option
                key={option.node}
                option={option}
                relocate={relocate}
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
  relocate: boolean;
  checked: boolean;
  onChoose: (node: string) => void;
}

function Option({ option, relocate, checked, onChoose }: OptionProps): ReactNode {
  const { node, blockers, along, warnings = [] } = option;
  const { cluster, loads } = useCluster().after;
  const noteId = useId();
  const meter = loads.find((load) => load.node === node)?.meters.at(-1);
  const isHome = blockers[0]?.code === 'already-there';
  const isBlocked = !isOpen(option, relocate);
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
      <span
        id={noteId}
        className={classes.note}
        data-tone={isHome ? 'neutral' : isBlocked ? 'bad' : warnings.length > 0 ? 'warn' : 'good'}
      >
        <NoteIcon size={15} aria-hidden />
        <span>
          {!isBlocked && (partners ? `Along with it: ${partners}. ` : 'Allowed. ')}
          <Reasons
            reasons={
              !isBlocked ? warnings : blockers.length > 0 ? blockers : [{ message: whyItFails(option) }]
            }
          />
        </span>
      </span>
      {meter && <MeterBar meter={meter} />}
    </li>
  );
}
