import { membersByParent, type Operation, type PacemakerResource } from '@berth/model';
import { element, type Element } from '../xml';
import type { Writer } from './writer';

export function writeResources(writer: Writer, resources: readonly PacemakerResource[]): Element[] {
  const members = membersByParent(resources);
  const writeMembers = (parent: string | undefined): Element[] =>
    (members.get(parent) ?? []).flatMap((resource) => {
      const children = writeMembers(resource.id);
      // The schema has no empty clone, and before 3.9 no empty group.
      const needsMember = resource.kind === 'clone' || (resource.kind === 'group' && writer.schema < 309);
      return needsMember && children.length === 0 ? [] : writeResource(writer, resource, children);
    });
  return writeMembers(undefined);
}

function writeResource(writer: Writer, resource: PacemakerResource, members: Element[]): Element {
  const { id, kind, agent, template, comment, blocks, kept } = resource;
  const operations = resource.operations.map((operation) => writeOperation(writer, id, operation));
  return element(kind, { id, ...agent, template, description: comment, ...kept?.attributes }, [
    ...writer.blocks(id, 'parameters', resource.parameters, blocks),
    ...writer.blocks(id, 'meta', resource.meta, blocks),
    ...writer.blocks(id, 'utilization', resource.utilization, blocks),
    operations.length > 0 ? element('operations', {}, operations) : undefined,
    ...members,
    ...writer.children(id, kept),
  ]);
}

function writeOperation(writer: Writer, owner: string, operation: Operation): Element {
  const { name, interval, settings, id = `${owner}-${name}-interval-${interval}` } = operation;
  return element('op', { id: writer.claim(id), name, interval, ...settings }, writer.children(id, operation));
}
