import { isEqual } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { CollisionList } from '../../../cluster';
import { merge, type Collision } from '../../../draft';
import { Notice } from '../../../ui';

interface MergingSave<Value> {
  /** The user's edits on top of what is stored now. Undefined while they have yet to see a collision. */
  merged: (mine: Value, stored: Value) => Value | undefined;
  notice: ReactNode;
}

/** Lets a form save only the fields that its user changed, so that it undoes nobody else's work. */
export function useMergingSave<Value>(opened: Value): MergingSave<Value> {
  const [base] = useState(opened);
  const [shown, setShown] = useState<Collision[]>([]);
  return {
    merged(mine, stored) {
      const { value, collisions } = merge(base, mine, stored);
      setShown(collisions);
      return collisions.length === 0 || isEqual(collisions, shown) ? value : undefined;
    },
    notice: shown.length > 0 && (
      <Notice tone="warn" title="Somebody else has changed this meanwhile">
        Save again to keep your values. <CollisionList collisions={shown} />
      </Notice>
    ),
  };
}
