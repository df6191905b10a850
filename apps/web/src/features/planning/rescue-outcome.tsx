import { listOf, type Step } from '@berth/model';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api';
import { ReasonText } from '../../cluster';
import { Notice, Soft } from '../../ui';
import { Offer } from './offer';

/** How a rescue turned out. `event` is what it follows, if the draft does not hold that yet. */
export function RescueOutcome({ rescue, event }: { rescue: Schemas['Rescue']; event?: Step[] }): ReactNode {
  const { outcome, message, contradictions, bestEffort } = rescue;
  if (outcome === 'not-needed')
    return <Notice tone={rescue.failed.length > 0 ? 'bad' : 'good'}>{message}</Notice>;
  if (outcome === 'moves' || outcome === 'edits') {
    return (
      <Offer plan={rescue} after={event}>
        <Soft>{message}</Soft>
      </Offer>
    );
  }
  const causes = contradictions.length > 0 ? contradictions.slice(0, 5) : [{ message }];
  return (
    <>
      <Notice
        tone={outcome === 'impossible' ? 'bad' : 'warn'}
        title={outcome === 'impossible' ? 'No rescue' : 'Not decided'}
      >
        {causes.map((cause, index) => (
          <span key={index}>
            <ReasonText reason={cause} />{' '}
          </span>
        ))}
        {contradictions.length > causes.length &&
          `So it is with ${contradictions.length - causes.length} more sets of rules.`}
      </Notice>
      {bestEffort && (
        <Offer plan={bestEffort} after={event}>
          <Soft>
            {bestEffort.left.length > 0
              ? `This rescues all but ${listOf(bestEffort.left)}.`
              : 'This works, but may not be the least.'}
          </Soft>
        </Offer>
      )}
    </>
  );
}
