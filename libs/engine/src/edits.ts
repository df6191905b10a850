import { Refusal, type Change, type ChangeOf } from '@berth/model';

/** What each change does to a manager's draft. */
export type Edits<Draft> = { [Op in Change['op']]: (draft: Draft, change: ChangeOf<Op>) => unknown };

export function applyEdits<Draft>(
  draft: Draft,
  edits: Partial<Edits<Draft>>,
  changes: readonly Change[],
): void {
  for (const change of changes) {
    const edit = edits[change.op] as ((draft: Draft, change: Change) => unknown) | undefined;
    if (!edit) throw new Refusal('wrong-manager', `This cluster's manager has no ${change.op}.`);
    edit(draft, change);
  }
}
