import type { ReactNode } from 'react';
import type { Schemas } from '../../api';
import { ReasonText } from '../../cluster';
import { Notice, type Tone } from '../../ui';
import { Offer } from './offer';

type Capacity = Schemas['Capacity'];

const TONES: Record<Capacity['outcome'], Tone> = {
  enough: 'good',
  move: 'warn',
  add: 'warn',
  useless: 'bad',
  unknown: 'neutral',
};

export function CapacityAnswer({
  capacity,
  children,
}: {
  capacity: Capacity;
  children?: ReactNode;
}): ReactNode {
  return (
    <>
      <Notice tone={TONES[capacity.outcome]}>
        <ReasonText reason={capacity} /> {children}
      </Notice>
      {capacity.steps.length > 0 && <Offer plan={capacity} />}
    </>
  );
}
