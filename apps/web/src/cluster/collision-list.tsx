import { List } from '@mantine/core';
import type { ReactNode } from 'react';
import { fieldLabel, formatValue, type Collision } from '../draft';

/** The fields that the user and somebody else have both changed, with each one's value. */
export function CollisionList({ collisions }: { collisions: readonly Collision[] }): ReactNode {
  return (
    <List size="sm" aria-label="Changed by both">
      {collisions.map(({ path, mine, theirs }) => (
        <List.Item key={path.join()}>
          {path.map(fieldLabel).join(' › ')}: you set <b>{formatValue(mine, path.at(-1))}</b>, they set{' '}
          <b>{formatValue(theirs, path.at(-1))}</b>
        </List.Item>
      ))}
    </List>
  );
}
