import type { Assumption, Hazard, Move, Outcome, Reason, Trouble, Unsupported } from '@berth/model';
import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { useDraft } from '../draft';
import { Notice, Tag, TONE_ICONS, useShowMore } from '../ui';
import { ReasonText, ResourceLink } from './links';
import { MOVE_LOOKS, TROUBLE_LOOKS } from './looks';
import classes from './outcome.module.css';

const FIRST_ENTRIES = 12;

interface MoveListProps {
  moves: readonly Move[];
  /** For moves that are tried and fail: the resources for which the manager never gives up. */
  failed?: { retrying: readonly string[] };
}

export function MoveList({ moves, failed }: MoveListProps): ReactNode {
  const [shown, more] = useShowMore(moves, FIRST_ENTRIES);
  return (
    <>
      <ol className={classes.list} aria-label={failed ? 'Moves that fail' : 'Moves'}>
        {shown.map(({ resource, from, to, action, reason, obstacles, warnings }, index) => (
          <li key={index} className={classes.entry}>
            <span>
              <ResourceLink id={resource} />
            </span>
            {failed ? (
              <Tag
                tone="bad"
                icon={TONE_ICONS.bad}
                label={failed.retrying.includes(resource) ? 'Retried for ever' : 'Fails'}
              />
            ) : (
              <Tag {...MOVE_LOOKS[action]} />
            )}
            <span className={classes.detail}>
              <span className={classes.route}>
                {from} → {to}
              </span>{' '}
              <ReasonText reason={reason} />
              <Caveat
                tone="bad"
                title={failed ? 'It fails.' : 'It cannot start there.'}
                reasons={obstacles}
              />
              <Caveat tone="warn" reasons={warnings} />
            </span>
          </li>
        ))}
      </ol>
      {more}
    </>
  );
}

interface CaveatProps {
  tone: 'bad' | 'warn';
  title?: string;
  reasons: readonly Reason[] | undefined;
}

function Caveat({ tone, title, reasons = [] }: CaveatProps): ReactNode {
  const ToneIcon = TONE_ICONS[tone];
  return (
    reasons.length > 0 && (
      <span className={classes.caveat} data-tone={tone}>
        <ToneIcon size={13} aria-hidden />
        <span>
          {title && <b>{title} </b>}
          <Reasons reasons={reasons} />
        </span>
      </span>
    )
  );
}

export function TroubleList({ troubles }: { troubles: readonly Trouble[] }): ReactNode {
  const [shown, more] = useShowMore(troubles, FIRST_ENTRIES / 2);
  return (
    <>
      <ul className={classes.list} aria-label="Resources in trouble">
        {shown.map(({ resource, kind, node, reasons }, index) => (
          <li key={index} className={classes.entry}>
            <span>
              <ResourceLink id={resource} />
            </span>
            <Tag {...TROUBLE_LOOKS[kind]} />
            <span className={classes.detail}>
              {node && <span className={classes.route}>On {node} </span>}
              <Reasons reasons={reasons} />
            </span>
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}

export function Reasons({
  reasons,
}: {
  reasons: readonly Pick<Reason, 'message' | 'rules' | 'cure'>[];
}): ReactNode {
  return reasons.map((reason, index) => (
    <span key={index}>
      <ReasonText reason={reason} /> {reason.cure && <em>{reason.cure} </em>}
    </span>
  ));
}

/** What is wrong with a step as a whole: lost quorum, unrest, refusals, and rules that it gets dropped. */
export function OutcomeNotices({
  outcome,
  droppedBefore,
}: {
  outcome: Outcome;
  droppedBefore: string[];
}): ReactNode {
  const known = new Set(droppedBefore);
  const conflicts = outcome.conflicts.filter(({ rules }) => rules.some((id) => !known.has(id)));
  const [shown, more] = useShowMore(
    [
      ...conflicts.map(({ rules, message, fix }) => ({
        title: 'Rules dropped',
        reasons: [{ rules, message: `${message} ${fix}` }],
      })),
      ...outcome.refusedMoves.map(({ resource, node, blockers }) => ({
        title: `${resource} cannot move to ${node}`,
        reasons: blockers,
      })),
      ...outcome.refusedEdits.map((edit) => ({ title: 'Not allowed', reasons: [edit] })),
    ],
    3,
  );
  return (
    <>
      {!outcome.quorate && (
        <Notice tone="bad" title="Quorum is lost">
          Too few votes are left, so the manager recovers nothing.
        </Notice>
      )}
      {!outcome.settles && (
        <Notice tone="bad" title="Never settles">
          The manager would keep moving resources for ever.
        </Notice>
      )}
      <HazardNotices hazards={outcome.hazards} />
      {shown.map(({ title, reasons }, index) => (
        <Notice key={index} tone="bad" title={title}>
          <Reasons reasons={reasons} />
        </Notice>
      ))}
      {more}
    </>
  );
}

const HAZARD_TITLES: Record<Hazard['code'], string> = {
  'ha-disarmed': 'HA is disarmed',
  'manager-stopped': 'The HA manager is silent',
  'local-manager-stopped': 'A local manager is stopped',
  'ceph-stalls': 'Ceph stalls',
  'maintenance-mode': 'Maintenance mode',
  'no-promoted-instance': 'Nothing is promoted',
};

/** States in which resources do not work, or would not be recovered, wherever they are placed. */
export function HazardNotices({ hazards }: { hazards: readonly Hazard[] }): ReactNode {
  const [shown, more] = useShowMore(hazards, 3);
  return (
    <>
      {shown.map(({ code, message }, index) => (
        <Notice key={index} tone="bad" title={HAZARD_TITLES[code]}>
          <ReasonText reason={{ message }} />
        </Notice>
      ))}
      {more}
    </>
  );
}

/** What Berth was not told and had to suppose, beginning with what leaves open whether the guests run. */
export function AssumptionNotices({ assumptions }: { assumptions: readonly Assumption[] }): ReactNode {
  const sorted = assumptions.toSorted((a, b) => Number(b.unchecked) - Number(a.unchecked));
  const [shown, more] = useShowMore(sorted, 1);
  return (
    <>
      {shown.map(({ unchecked, message }, index) => (
        <Notice
          key={index}
          tone={unchecked ? 'warn' : 'neutral'}
          title={unchecked ? 'Not checked' : 'Assumed'}
        >
          <ReasonText reason={{ message }} />
        </Notice>
      ))}
      {more}
    </>
  );
}

/** What Berth does not model, beside a result that it could change. */
export function UnsupportedNotices({ unsupported }: { unsupported: readonly Unsupported[] }): ReactNode {
  const draft = useDraft();
  const [shown, more] = useShowMore(unsupported, 2);
  return (
    <>
      {shown.map(({ fix, ...reason }, index) => (
        <Notice
          key={index}
          tone="warn"
          title="The real result may differ"
          action={
            fix && (
              <Button variant="default" size="compact-xs" onClick={() => draft.add(fix)}>
                Draft the fix
              </Button>
            )
          }
        >
          <ReasonText reason={reason} />
        </Notice>
      ))}
      {more}
    </>
  );
}
