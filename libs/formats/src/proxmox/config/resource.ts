import { PROXMOX_RESOURCE_DEFAULTS as DEFAULTS, type Guest, type ProxmoxResource } from '@berth/model';
import { FIELDS, type Written } from './fields';
import { propertiesOf, SectionReader, unlessDefault, type Complain, type Section } from './section';
import { guestId } from './values';

/** What resources.cfg says of a resource. */
export type ResourceConfig = Omit<ProxmoxResource, Exclude<keyof Guest, 'id'> | 'status' | 'assumed'>;

/** The section's type is `vm` or `ct`, and its id the bare number. */
export function readResource(section: Section, complain: Complain): ResourceConfig | undefined {
  const reader = new SectionReader(section, complain);
  const id = reader.id(guestId, `${section.type}:${section.id}`);
  const group = reader.read(FIELDS.resource, 'group');
  const comment = reader.read(FIELDS.resource, 'comment');
  const settings = {
    state: reader.read(FIELDS.resource, 'state') ?? DEFAULTS.state,
    failback: reader.read(FIELDS.resource, 'failback') ?? DEFAULTS.failback,
    maxRestart: reader.read(FIELDS.resource, 'max_restart') ?? DEFAULTS.maxRestart,
    maxRelocate: reader.read(FIELDS.resource, 'max_relocate') ?? DEFAULTS.maxRelocate,
    autoRebalance: reader.read(FIELDS.resource, 'auto-rebalance') ?? DEFAULTS.autoRebalance,
    ...(group && { group }),
    ...(comment && { comment }),
    ...reader.unknownKeys(),
  };
  return id === undefined ? undefined : { id, ...settings };
}

export function resourceSection(resource: ResourceConfig): Section {
  const [type = '', id = ''] = resource.id.split(':');
  const known: Written<'resource'> = {
    comment: resource.comment || undefined,
    'auto-rebalance': unlessDefault(resource.autoRebalance, DEFAULTS.autoRebalance),
    failback: unlessDefault(resource.failback, DEFAULTS.failback),
    group: resource.group,
    max_relocate: unlessDefault(resource.maxRelocate, DEFAULTS.maxRelocate),
    max_restart: unlessDefault(resource.maxRestart, DEFAULTS.maxRestart),
    state: resource.state,
  };
  return { type, id, properties: propertiesOf(known, resource.unknownKeys) };
}
