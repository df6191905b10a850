import { listOf, Refusal, type ChangeOf, type PacemakerResource } from '@berth/model';
import { mapValues, pickBy } from 'es-toolkit';
import type { Draft } from './draft';
import { setTransientAttribute } from './nodes';
import { withoutMember } from './rules';

/** A group or clone takes its members with it, and goes with the last of them. */
export function deleteResource(
  draft: Draft,
  { resource: id, purge = true }: ChangeOf<'delete-resource'>,
): void {
  const users = draft.resources
    .naming(id)
    .filter(({ template }) => template === id)
    .map((user) => user.id);
  if (users.length > 0) throw new Refusal('template-in-use', `${id} is the template of ${listOf(users)}.`);
  let root = draft.resources.get(id);
  const membersOf = (holder: string): PacemakerResource[] =>
    draft.resources.naming(holder).filter(({ parent }) => parent === holder);
  while (root.parent !== undefined && membersOf(root.parent).length === 1)
    root = draft.resources.get(root.parent);

  const doomed = [root];
  for (const resource of doomed) {
    if (resource.kind !== 'primitive') doomed.push(...membersOf(resource.id));
    leaveOrphans(draft, resource);
    draft.resources.delete(resource.id);
    draft.dropSecrets(resource.id, resource.blocks);
    for (const { id: operation, children } of resource.operations)
      if (children) draft.dropSecrets(operation!);
    if (purge) purgeName(draft, resource.id);
  }
}

/** The nodes go on remembering it, so that the run stops it. */
function leaveOrphans(draft: Draft, { id, history, agent, template }: PacemakerResource): void {
  for (const { instance, ...record } of history.filter(({ node }) => !draft.forgotten.has(node))) {
    const node = draft.nodes.get(record.node);
    const orphan = {
      id: instance === undefined ? id : `${id}:${instance}`,
      agent: agent ?? draft.resources.get(template!).agent,
      ...record,
    };
    draft.nodes.put({
      ...node,
      status: { ...node.status!, orphans: [...(node.status!.orphans ?? []), orphan] },
    });
  }
}

function purgeName(draft: Draft, id: string): void {
  for (const rule of draft.rules.naming(id)) withoutMember(draft, rule, id);
  const { tags } = draft.options;
  if (!Object.values(tags).some((members) => members.includes(id))) return;
  const left = mapValues(tags, (members) => members.filter((member) => member !== id));
  draft.options = { ...draft.options, tags: pickBy(left, (members) => members.length > 0) as typeof tags };
  for (const [tag, members] of Object.entries(left)) if (members.length === 0) purgeName(draft, tag);
}

/** It is already cleanly stopped on the node, and its fail count there is INFINITY. */
export function failResource(draft: Draft, { resource: id, node }: ChangeOf<'fail-resource'>): void {
  const resource = draft.resources.get(id);
  draft.nodes.get(node);
  if (resource.kind !== 'primitive')
    throw new Refusal('invalid-resource', `${id} is a ${resource.kind}. Only a primitive fails.`);
  const there = resource.history.filter((record) => record.node === node);
  draft.resources.put({ ...resource, history: resource.history.filter((record) => !there.includes(record)) });
  const numbered = there.flatMap(({ instance }) => (instance === undefined ? [] : `${id}:${instance}`));
  for (const name of [id, ...numbered]) {
    setTransientAttribute(draft, node, `fail-count-${name}#start_0`, 'INFINITY');
    setTransientAttribute(
      draft,
      node,
      `last-failure-${name}#start_0`,
      String(Math.floor(draft.now.getTime() / 1000)),
    );
  }
}
