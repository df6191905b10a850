import type { BlockField, Operation, PacemakerResource, PacemakerRule, Values } from '@berth/model';
import type { Command } from './shell';

/** Edits of one main block: of a resource, of a node by its name, or else of the cluster. */
export interface ValueChanges {
  field: BlockField;
  resource?: PacemakerResource;
  node?: string;
  removed: string[];
  set: [name: string, value: string][];
}

/** A group and one primitive that is in it, or is to be. */
export interface Membership {
  group: string;
  member: string;
  /** The group has no other member. */
  isAlone: boolean;
}

/**
 * The words of one command-line tool, pcs or crmsh. Where a method gives undefined, the tool cannot make the edit
 * exactly, and `cibadmin` does.
 */
export interface Tool {
  /** The line that saves the live CIB as before.xml. */
  fetch: string;
  /** The lines that apply the difference between before.xml and draft.xml to the live CIB. */
  push: string[];
  /** The command as a line that edits draft.xml. */
  inCopy(command: Command): string;
  cluster(action: 'start' | 'stop' | 'add' | 'remove', node: string): Command;

  values(changes: ValueChanges): Command[] | undefined;
  createPrimitive(resource: PacemakerResource, parameters: Values): Command[] | undefined;
  deleteResource(resource: PacemakerResource): Command;
  addOperation(resource: PacemakerResource, operation: Operation): Command | undefined;

  /** `next` is the member before which it goes, and `from` the group that it is in now. */
  join(to: Membership, next: string | undefined, from: Membership | undefined): Command[];
  leave(from: Membership): Command;
  clone(member: string, id: string): Command;
  /** Deletes a group or clone, and keeps its members. */
  dissolve(holder: Pick<PacemakerResource, 'id' | 'kind'>): Command;

  createTag(id: string, members: string[]): Command;
  deleteTag(id: string): Command;
  createConstraint(rule: PacemakerRule): Command | undefined;
  deleteConstraint(id: string): Command;
  pin(action: 'move' | 'ban', resource: string, node: string, isPromoted: boolean): Command | undefined;
}
