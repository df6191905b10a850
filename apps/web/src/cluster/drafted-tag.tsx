import { isEqual } from 'es-toolkit';
import type { ReactNode } from 'react';
import { Tag } from '../ui';

/** Marks an item that the draft creates or changes. */
export function DraftedTag<Item>({ stored, shown }: { stored: Item | undefined; shown: Item }): ReactNode {
  return (
    !isEqual(stored, shown) && <Tag tone="info" label={stored ? 'Edited' : 'New'} title="In the draft" />
  );
}
