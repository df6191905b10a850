import type { Move, Outcome, Reason, Trouble, Unsupported } from '@berth/model';
import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { useDraft } from '../draft';
import { Notice, Tag, useShowMore } from '../ui';
import { ReasonText, ResourceLink } from './links';
import { MOVE_LOOKS, TROUBLE_LOOKS } from './looks';
import classes from './outcome.module.css';

const FIRST_ENTRIES = 12;

export function MoveList({ moves }: { moves: readonly Move[] }): ReactNode {
  const [shown, more] = useShowMore(moves, FIRST_ENTRIES);
  return (
    <>
      <ol className={classes.list} aria-label="Moves">
        {shown.map(({ resource, from, to, action, reason }, index) => (
          <li key={index} className={classes.entry}>
            <span>
              <ResourceLink id={resource} />
            </span>
            <Tag {...MOVE_LOOKS[action]} />
            <span className={classes.detail}>
              <span className={classes.route}>
                {from} → {to}
              </span>{' '}
              <ReasonText reason={reason} />
            </span>
          </li>
        ))}
      </ol>
      {more}
    </>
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

export function Reasons({ reasons }: { reasons: readonly Pick<Reason, 'message' | 'rules'>[] }): ReactNode {
  return reasons.map((reason, index) => (
    <span key={index}>
      <ReasonText reason={reason} />{' '}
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
      {shown.map(({ title, reasons }, index) => (
        <Notice key={index} tone="bad" title={title}>
          <Reasons reasons={reasons} />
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
