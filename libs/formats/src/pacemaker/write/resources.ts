import { membersByParent, type Operation, type PacemakerResource } from '@berth/model';
import { element, type Element } from '../xml';
import type { Writer } from './writer';

export function writeResources(writer: Writer, resources: readonly PacemakerResource[]): Element[] {
  const members = membersByParent(resources);
  const writeMembers = (parent: string | undefined): Element[] =>
    (members.get(parent) ?? []).map((resource) => writeResource(writer, resource, writeMembers(resource.id)));
  return writeMembers(undefined);
}

function writeResource(writer: Writer, resource: PacemakerResource, members: Element[]): Element {
  const { id, kind, agent, template, comment, blocks, kept } = resource;
  const operations = resource.operations.map((operation) => writeOperation(writer, id, operation));
  const written = element(kind, { id, ...agent, template, description: comment, ...kept?.attributes }, [
    ...writer.blocks(id, 'parameters', resource.parameters, blocks),
    ...writer.blocks(id, 'meta', resource.meta, blocks),
    ...writer.blocks(id, 'utilization', resource.utilization, blocks),
    operations.length > 0 ? element('operations', {}, operations) : undefined,
    ...members,
    ...writer.children(kept),
  ]);
  return { ...written, comments: kept?.comments };
}

export function writeOperation(writer: Writer, owner: string, operation: Operation): Element {
  const { name, interval, settings, id = `${owner}-${name}-interval-${interval}` } = operation;
  const role = writer.attributes(settings, { role: 'role' });
  return element(
    'op',
    { id: writer.claim(id), name, interval, ...settings, ...role },
    writer.children(operation),
  );
}
