import type { Conflict } from '@berth/model';
import type { ReactNode } from 'react';
import { allRules, ReasonText, RuleLink, useCluster } from '../../cluster';
import { Notice } from '../../ui';
import { ruleSentence } from './sentence';

interface ConflictNoticesProps {
  /** The rule or group that is being edited. */
  id: string;
  /** Which of its conflicts belong beside this field. Default: all. */
  only?: (conflict: Conflict) => boolean;
}

const MOST_SHOWN = 3;

export function ConflictNotices({ id, only }: ConflictNoticesProps): ReactNode {
  const { cluster, conflicts } = useCluster().after;
  const own = conflicts.filter((conflict) => conflict.rules.includes(id) && (only?.(conflict) ?? true));
  return own.slice(0, MOST_SHOWN).map(({ message, fix, rules }, index) => (
    <Notice key={index} tone="bad" title="The manager would drop it">
      <ReasonText reason={{ message }} /> {fix}
      {allRules(cluster)
        .filter((other) => other.id !== id && rules.includes(other.id))
        .slice(0, MOST_SHOWN)
        .map((other) => (
          <div key={other.id} style={{ marginTop: 6 }}>
            <RuleLink id={other.id} />: {ruleSentence(other, cluster)}
          </div>
        ))}
    </Notice>
  ));
}
