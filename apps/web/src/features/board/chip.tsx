import {
  IconArrowRight,
  IconBan,
  IconCrown,
  IconLink,
  IconPlayerPlay,
  IconPlayerStop,
  IconUserDown,
} from '@tabler/icons-react';
import { Fragment, memo, type ReactNode } from 'react';
import { KIND_ICONS, MOVE_LOOKS, nameOf, PLACE_LOOKS, TROUBLE_LOOKS } from '../../cluster';
import type { Look } from '../../ui';
import classes from './chip.module.css';
import type { Drag } from './use-drag';
import type { Chip } from './layout';

const VERBS = {
  migrate: 'live',
  relocate: 'restarts',
  recover: 'recovered',
  offline: 'stopped',
  observed: 'moved',
} as const;

function noteOf({ change, trouble, remark }: Chip): Look | undefined {
  if (trouble) return TROUBLE_LOOKS[trouble];
  if (!change && remark) return { tone: remark.tone, icon: IconBan, label: 'stays' };
  if (!change) return undefined;
  const { kind, node, action = 'migrate' } = change;
  switch (kind) {
    case 'arriving':
      return { ...MOVE_LOOKS[action], label: `${VERBS[action]}, from ${node}` };
    case 'returning':
      return { ...MOVE_LOOKS[action], tone: 'warn', label: `to ${node} and back` };
    case 'leaving':
      return { tone: 'neutral', icon: IconArrowRight, label: `to ${node}` };
    case 'starting':
      return { tone: 'accent', icon: IconPlayerPlay, label: 'starts' };
    case 'stopping':
      return { tone: 'warn', icon: IconPlayerStop, label: 'stops' };
    case 'promoted':
      return { tone: 'accent', icon: IconCrown, label: 'is promoted' };
    case 'demoted':
      return { tone: 'warn', icon: IconUserDown, label: 'is demoted' };
  }
}

/** The chips of a card. The board listens for their clicks and drags, by `data-resource`. */
export function Chips({ chips, drag }: { chips: readonly Chip[]; drag: Drag | undefined }): ReactNode {
  return (
    <div className={classes.chips}>
      {chips.map((chip, index) => {
        const { id } = chip.resource;
        const { family } = chip;
        return (
          <Fragment key={id}>
            {family !== chips[index - 1]?.family && <Family family={family} />}
            <ChipButton
              chip={chip}
              dragged={drag?.resource === id ? 'held' : drag?.along.has(id) ? 'along' : undefined}
            />
          </Fragment>
        );
      })}
    </div>
  );
}

function Family({ family }: { family: Chip['resource'] | undefined }): ReactNode {
  if (!family) return <span className={classes.family} />;
  const FamilyIcon = KIND_ICONS[family.kind];
  return (
    <span className={classes.family}>
      <FamilyIcon size={13} aria-hidden />
      {family.id} ({family.kind})
    </span>
  );
}

const ChipButton = memo(function ChipButton({
  chip,
  dragged,
}: {
  chip: Chip;
  dragged?: 'held' | 'along';
}): ReactNode {
  const { resource, state, promoted, change, remark } = chip;
  const name = nameOf(resource);
  const note = noteOf(chip);
  const isIdle = !note && state !== 'running';
  const LeadIcon = isIdle ? PLACE_LOOKS[state].icon : KIND_ICONS[resource.kind];
  const facts = [name, resource.id, state, promoted && 'promoted'].filter(Boolean).join(', ');
  return (
    <button
      type="button"
      className={classes.chip}
      title={facts}
      data-resource={resource.id}
      data-tone={note?.tone ?? 'neutral'}
      data-wide={note ? true : undefined}
      data-idle={isIdle || undefined}
      data-gone={change?.kind === 'leaving' || undefined}
      data-drag={dragged}
    >
      <LeadIcon size={13} aria-hidden />
      <span className={classes.name}>{name ?? resource.id}</span>{' '}
      {dragged === 'along' && <IconLink size={13} aria-label="comes along" />}
      {promoted && change?.kind !== 'promoted' && <IconCrown size={13} aria-hidden />}
      {note && (
        <span className={classes.note}>
          <note.icon size={13} aria-hidden />
          {note.label}
        </span>
      )}
      {remark && (
        <span className={classes.remark} data-tone={remark.tone}>
          {remark.text}
        </span>
      )}
    </button>
  );
});
