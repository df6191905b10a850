import { LIMITS } from '@berth/model';
import type { ReactNode } from 'react';
import { useDraft, useDraftState } from '../../draft';
import { TextField } from '../../ui';

/** Why the draft is made. The ticket prints it, and history keeps it with the write. */
export function CommentField(): ReactNode {
  const draft = useDraft();
  return (
    <TextField
      label="Comment for the history"
      placeholder="Why, or a ticket’s number"
      maxLength={LIMITS.textLength}
      value={useDraftState().comment}
      onChange={(comment) => draft.setComment(comment)}
    />
  );
}
