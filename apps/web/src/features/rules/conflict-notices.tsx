import type { Change, Conflict } from '@berth/model';
import { Anchor } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { allRules, editParams, ReasonText, useCluster } from '../../cluster';
import { useDraft } from '../../draft';
import { Notice } from '../../ui';
import { ruleSentence } from './sentence';

interface ConflictNoticesProps {
  /** The rule or group that is being edited. */
  id: string;
  /** Which of its conflicts belong beside this field. Default: all. */
  only?: (conflict: Conflict) => boolean;
  /** The editor's changes. Following a link to the other rule keeps them in the draft. */
  pending: readonly Change[];
}

const MOST_SHOWN = 3;

export function ConflictNotices({ id, only, pending }: ConflictNoticesProps): ReactNode {
  const { cluster, conflicts } = useCluster().after;
  const draft = useDraft();
  const own = conflicts.filter((conflict) => conflict.rules.includes(id) && (only?.(conflict) ?? true));
  return own.slice(0, MOST_SHOWN).map(({ message, fix, rules }, index) => (
    <Notice key={index} tone="bad" title="The manager would drop it">
      <ReasonText reason={{ message }} /> {fix}
      {allRules(cluster)
        .filter((other) => other.id !== id && rules.includes(other.id))
        .slice(0, MOST_SHOWN)
        .map((other) => (
          <div key={other.id} style={{ marginTop: 6 }}>
            <Anchor
              c="inherit"
              fw={600}
              onClick={() => draft.add(pending)}
              renderRoot={(props) => (
                <Link {...props} to="." search={(old) => ({ ...old, ...editParams('rule', other.id) })} />
              )}
            >
              {other.id}
            </Anchor>
            : {ruleSentence(other, cluster)}
          </div>
        ))}
    </Notice>
  ));
}
