import { membersByParent, type PacemakerResource } from '@berth/model';
import { isEqual, pull } from 'es-toolkit';
import { NoCommand, type Command } from './shell';
import type { Membership, Tool } from './tool';

interface Primitives {
  create(resource: PacemakerResource): Command[];
  delete(resource: PacemakerResource): Command;
}

/**
 * Creates, deletes and regroups resources until they are as wanted, following what the tools do at each command:
 * whatever comes to the top level goes last, and a group goes with its last member.
 */
export class Hierarchy {
  readonly commands: Command[] = [];
  /** What the commands have made, and so has no values yet. */
  readonly created = new Set<string>();
  /** What has been deleted, or has joined or left a holder. A tool would delete or rewrite the rules that name it. */
  readonly disturbed = new Set<string>();
  private readonly present: Map<string, PacemakerResource>;
  private readonly parents: Map<string, string | undefined>;
  /** The top-level resources are under `undefined`. */
  private readonly members: Map<string | undefined, string[]>;
  private readonly wanted: Map<string | undefined, PacemakerResource[]>;

  /** `replaced` holds the ids that the draft deletes and then uses again. */
  constructor(
    private readonly tool: Tool,
    before: readonly PacemakerResource[],
    after: readonly PacemakerResource[],
    replaced: ReadonlySet<string>,
    private readonly primitives: Primitives,
  ) {
    this.present = new Map(before.map((resource) => [resource.id, resource]));
    this.parents = new Map(before.map(({ id, parent }) => [id, parent]));
    this.members = new Map([...membersByParent(before)].map(([id, members]) => [id, idsOf(members)]));
    this.wanted = membersByParent(after);
    const staying = new Set(idsOf(after));
    const top = this.wanted.get(undefined) ?? [];

    for (const id of replaced) this.remove(id);
    for (const { id, kind } of before) {
      const isGone = !staying.has(id) && kind !== 'primitive' && kind !== 'template';
      const holdsAnother = kind === 'clone' && this.of(id)[0] !== this.wanted.get(id)?.[0]?.id;
      if (isGone || holdsAnother) this.remove(id);
    }
    for (const resource of top) this.putOnTop(resource);
    // A template comes before its users, and can go only after them.
    for (const { id } of before.toReversed()) if (!staying.has(id)) this.remove(id);
    this.reorder(top);
  }

  private of(parent: string | undefined): string[] {
    if (!this.members.has(parent)) this.members.set(parent, []);
    return this.members.get(parent)!;
  }

  private putOnTop(resource: PacemakerResource): void {
    this.build(resource);
    this.leaveGroup(resource.id);
  }

  private leaveGroup(id: string): void {
    this.prepareToLeave(id);
    const membership = this.membershipOf(id);
    if (!membership) return;
    this.commands.push(this.tool.leave(membership));
    this.move(id, undefined);
  }

  private membershipOf(member: string): Membership | undefined {
    const group = this.parents.get(member);
    return group === undefined ? undefined : { group, member, isAlone: this.of(group).length === 1 };
  }

  /** Makes it exist, with the right members. */
  private build(resource: PacemakerResource): void {
    const { id, kind } = resource;
    const members = this.wanted.get(id) ?? [];
    if (kind === 'group') return this.fill(resource, members);
    if (kind === 'clone') {
      const member = members[0]!;
      this.build(member);
      if (this.present.has(id)) return;
      this.putOnTop(member);
      this.commands.push(this.tool.clone(member.id, id));
      this.add(resource);
      this.move(member.id, id);
    } else if (!this.present.has(id)) {
      this.commands.push(...this.primitives.create(resource));
      this.add(resource);
    }
  }

  private fill(group: PacemakerResource, members: PacemakerResource[]): void {
    const ids = new Set(idsOf(members));
    for (const [index, member] of members.entries()) {
      const next = this.of(group.id).filter((id) => ids.has(id))[index];
      if (next === member.id) continue;
      this.build(member);
      if (this.parents.get(member.id) !== group.id) this.prepareToLeave(member.id);
      const to = { group: group.id, member: member.id, isAlone: !this.present.has(group.id) };
      this.commands.push(...this.tool.join(to, next, this.membershipOf(member.id)));
      if (to.isAlone) this.add(group);
      this.move(member.id, group.id, next);
    }
  }

  /** A group or clone lets its members go. */
  private remove(id: string): void {
    const resource = this.present.get(id);
    if (!resource) return;
    if (resource.kind === 'clone' || resource.kind === 'group') {
      const clone = this.parents.get(id);
      if (clone !== undefined) this.remove(clone);
      const members = [...this.of(id)];
      if (members.length === 0) throw new NoCommand(`${id} has no members`);
      this.commands.push(this.tool.dissolve(resource));
      for (const member of members) this.move(member, undefined);
    } else {
      this.prepareToLeave(id);
      // crmsh would keep the empty group.
      if (this.membershipOf(id)?.isAlone) this.leaveGroup(id);
      this.commands.push(this.primitives.delete(resource));
      this.forget(id);
    }
  }

  /** pcs refuses to empty what is cloned. */
  private prepareToLeave(id: string): void {
    const parent = this.parents.get(id);
    if (parent === undefined || this.of(parent).length > 1) return;
    const clone = this.present.get(parent)!.kind === 'clone' ? parent : this.parents.get(parent);
    if (clone !== undefined) this.remove(clone);
  }

  /** The order of the resources decides which is placed first. Passing through a group takes one to the end. */
  private reorder(top: PacemakerResource[]): void {
    let settled = 0;
    for (const id of this.of(undefined)) if (id === top[settled]?.id) settled++;
    for (const { id, kind } of top.slice(settled)) {
      if (kind !== 'primitive') throw new NoCommand(`${id} would have another place among the resources`);
      const passage = { group: `${id}-moving`, member: id, isAlone: true };
      this.commands.push(...this.tool.join(passage, undefined, undefined), this.tool.leave(passage));
      this.move(id, undefined);
    }
    if (!isEqual(this.of(undefined), idsOf(top))) throw new NoCommand('the resources are regrouped too much');
  }

  private add(resource: PacemakerResource): void {
    this.present.set(resource.id, resource);
    this.parents.set(resource.id, undefined);
    this.of(undefined).push(resource.id);
    this.created.add(resource.id);
  }

  private move(id: string, parent: string | undefined, next?: string): void {
    if (this.present.get(id)!.agent?.class === 'stonith')
      throw new NoCommand(`pcs 0.12 puts no fence device, such as ${id}, into a group or clone`);
    const old = this.parents.get(id);
    pull(this.of(old), [id]);
    const siblings = this.of(parent);
    siblings.splice(next === undefined ? siblings.length : siblings.indexOf(next), 0, id);
    this.parents.set(id, parent);
    if (old !== parent || parent === undefined) this.disturb(id);
    this.dropIfEmpty(old);
  }

  private forget(id: string): void {
    const parent = this.parents.get(id);
    pull(this.of(parent), [id]);
    this.present.delete(id);
    this.parents.delete(id);
    this.disturb(id);
    this.dropIfEmpty(parent);
  }

  private dropIfEmpty(holder: string | undefined): void {
    if (holder !== undefined && this.of(holder).length === 0) this.forget(holder);
  }

  private disturb(id: string): void {
    for (const one of [id, ...this.of(id)]) this.disturbed.add(one);
  }
}

function idsOf(resources: readonly PacemakerResource[]): string[] {
  return resources.map(({ id }) => id);
}
