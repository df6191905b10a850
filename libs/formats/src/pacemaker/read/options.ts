import { parseBoolean, type PacemakerOptions } from '@berth/model';
import { OPTION_SECTIONS } from '../vocabulary';
import { childNamed, childrenNamed, type Element } from '../xml';
import { BlockReader } from './blocks';
import type { Reader } from './reader';

/** Cluster options of Pacemaker 1 that later releases turn into resource defaults. */
const OLD_DEFAULTS = {
  'default-resource-stickiness': 'resource-stickiness',
  'is-managed-default': 'is-managed',
};

export function readOptions(
  reader: Reader,
  configuration: Element,
  status: Element | undefined,
  schema: string | undefined,
): PacemakerOptions {
  const blocks = new BlockReader(reader);
  const read = (field: keyof typeof OPTION_SECTIONS): PacemakerOptions['properties'] =>
    blocks.read(OPTION_SECTIONS[field], childNamed(configuration, OPTION_SECTIONS[field]), field);
  const tags = childrenNamed(childNamed(configuration, 'tags'), 'tag').map((tag) => {
    const members = childrenNamed(tag, 'obj_ref').map((member) => reader.required(member, 'id'));
    return [reader.required(tag, 'id'), members] as const;
  });
  const tickets = childrenNamed(childNamed(status, 'tickets'), 'ticket_state').map((ticket) => {
    const { granted, standby } = ticket.attributes;
    const state = !parseBoolean(granted) ? 'revoked' : parseBoolean(standby) ? 'standby' : 'granted';
    return [reader.required(ticket, 'id'), state] as const;
  });
  const options: PacemakerOptions = {
    properties: read('properties'),
    resourceDefaults: read('resourceDefaults'),
    operationDefaults: read('operationDefaults'),
    tickets: Object.fromEntries(tickets),
    tags: Object.fromEntries(tags),
    'quorum-device-votes': 0,
    ...blocks.layout(),
  };
  if (/^pacemaker-[0-2]\./.test(schema ?? '')) {
    for (const [old, name] of Object.entries(OLD_DEFAULTS)) {
      const value = options.properties[old];
      if (value !== undefined) options.resourceDefaults[name] ??= value;
      delete options.properties[old];
    }
  }
  return options;
}
