import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { allRules, CollisionList, useCluster } from '../../cluster';
import { changesOf, ruleIdOf, useDraft, useDraftState, type DraftConflict } from '../../draft';
import { freeName, Notice, useShowMore } from '../../ui';
import type { Applying } from './use-apply';

const CONFLICT_WORDS: Record<DraftConflict['kind'], { did: string; mine: string; theirs: string }> = {
  fields: { did: 'has also changed', mine: 'Keep mine', theirs: 'Take theirs' },
  changed: { did: 'has changed', mine: 'Keep mine', theirs: 'Take theirs' },
  created: { did: 'has also created', mine: 'Replace theirs', theirs: 'Drop mine' },
  deleted: { did: 'has deleted', mine: 'Create it again', theirs: 'Drop my edit' },
};

/** Each write of somebody else's that the draft would undo. Apply waits until the user has chosen. */
export function DraftConflicts(): ReactNode {
  const [shown, more] = useShowMore(useDraftState().conflicts, 3);
  return (
    <>
      {shown.map((conflict, index) => (
        <ConflictNotice key={index} conflict={conflict} />
      ))}
      {more}
    </>
  );
}

function ConflictNotice({ conflict }: { conflict: DraftConflict }): ReactNode {
  const { collection, id, kind, collisions } = conflict;
  const store = useDraft();
  const { drafted, steps } = useCluster();
  const words = CONFLICT_WORDS[kind];
  const item = collection === 'options' ? 'the options' : `${collection.slice(0, -1)} ${id}`;
  const isRuleNameTaken = kind === 'created' && collection === 'rules';
  const otherName = freeName(id, [id, ...allRules(drafted.cluster).map((rule) => rule.id)]);
  const choice = (label: string, run: () => void): ReactNode => (
    <Button variant="default" size="compact-xs" onClick={run}>
      {label}
    </Button>
  );
  return (
    <Notice tone="bad" title={`Someone else ${words.did} ${item}`}>
      {collisions.length > 0 && <CollisionList collisions={collisions} />}
      <Group gap={6} mt={6}>
        {isRuleNameTaken && choice(`Call mine ${otherName}`, () => store.renameRule(id, otherName))}
        {choice(words.mine, () => store.settle(conflict, 'mine'))}
        {choice(words.theirs, () =>
          // The draft's further edits of that name are meant for the user's own rule too.
          isRuleNameTaken
            ? store.remove(changesOf(steps).filter((change) => ruleIdOf(change) === id))
            : store.settle(conflict, 'theirs'),
        )}
      </Group>
    </Notice>
  );
}

export function LostAnswerNotice({ lost }: Pick<Applying, 'lost'>): ReactNode {
  return (
    lost && (
      <Notice tone="warn" title="Apply is not confirmed">
        {lost.isUnstored
          ? 'The draft is not stored so far. It is safe to apply it again: it cannot be stored twice.'
          : 'It may be stored all the same. This page finds out as soon as Berth answers.'}
      </Notice>
    )
  );
}
