import { listOf, type Change, type ChangeOf } from '@berth/model';
import { difference, intersection, isEqual } from 'es-toolkit';
import type { Membership } from '../history.schemas';
import { memberIds } from '../memberships';
import type { UndoContext } from './undo-context';

const join = (resource: string, parent: string | null): ChangeOf<'set-resource'> => ({
  op: 'set-resource',
  resource,
  settings: { parent },
});

/** Follows Pacemaker's groups and clones through an undo. A resource that joins one becomes its last member. */
export class Members {
  private readonly lists: Map<string, string[]>;
  private readonly parents: Map<string, string>;

  constructor(private readonly undo: UndoContext) {
    this.lists = memberIds(undo.cluster);
    this.parents = new Map([...this.lists].flatMap(([parent, ids]) => ids.map((id) => [id, parent])));
  }

  follow(changes: Change[]): void {
    for (const change of changes) {
      if (change.op === 'add-resource' && 'parent' in change.resource) {
        this.move(change.resource.id, change.resource.parent);
      }
      if (change.op === 'set-resource' && 'parent' in change.settings) {
        this.move(change.resource, change.settings.parent);
      }
    }
  }

  /** A holder takes its members with it, and goes with the last of them. So what should stay is parted from what goes. */
  deleting(ids: string[]): Change[] {
    const doomed = new Set(ids);
    const staying = (holder: string): string[] => this.of(holder).filter((id) => !doomed.has(id));
    const rescues = ids.flatMap((key) => {
      const members = staying(key);
      const message = `${listOf(members)} joined ${key} since. Undoing deletes ${key}, and keeps its members.`;
      if (members.length > 0) this.undo.clash({ collection: 'resources', key }, message);
      return members.map((id) => join(id, null));
    });
    const deletions = ids.flatMap((resource): Change[] => {
      const parent = this.parents.get(resource);
      if (parent !== undefined && doomed.has(parent)) return [];
      const isLast = parent !== undefined && staying(parent).length === 0;
      return [...(isLast ? [join(resource, null)] : []), { op: 'delete-resource', resource }];
    });
    this.follow(rescues);
    for (const id of ids) this.move(id, null);
    return [...rescues, ...deletions];
  }

  /** Puts the former members back in their order, ahead of those that joined since. */
  reordering({ parent, before, after }: Membership): Change[] {
    const members = this.of(parent);
    const keptTheirOrder = isEqual(intersection(before, after), intersection(after, before));
    if (keptTheirOrder && difference(before, after).length === 0) return [];
    const wanted = [...intersection(before, members), ...difference(members, before)];
    let settled = 0;
    for (const id of members) if (id === wanted[settled]) settled++;
    return wanted.slice(settled).flatMap((id) => [join(id, null), join(id, parent)]);
  }

  private of(parent: string): string[] {
    return this.lists.get(parent) ?? [];
  }

  private move(id: string, parent: string | null | undefined): void {
    const old = this.parents.get(id);
    if (old !== undefined) this.lists.set(old, difference(this.of(old), [id]));
    this.parents.delete(id);
    if (!parent) return;
    this.lists.set(parent, [...this.of(parent), id]);
    this.parents.set(id, parent);
  }
}
