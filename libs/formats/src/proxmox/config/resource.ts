import { PROXMOX_RESOURCE_DEFAULTS as DEFAULTS, type Guest, type ProxmoxResource } from '@berth/model';
import { propertiesOf, SectionReader, unlessDefault, type Complain, type Section } from './section';
import { count, flag, guestId, oneLine, oneOf, sectionId } from './values';

/** What resources.cfg says of a resource. */
export type ResourceConfig = Omit<ProxmoxResource, Exclude<keyof Guest, 'id'> | 'status' | 'assumed'>;

const requestedState = oneOf({
  started: 'started',
  enabled: 'started',
  stopped: 'stopped',
  disabled: 'disabled',
  ignored: 'ignored',
});

/** The section's type is `vm` or `ct`, and its id the bare number. */
export function readResource(section: Section, complain: Complain): ResourceConfig | undefined {
  const reader = new SectionReader(section, complain);
  const id = reader.id(guestId, `${section.type}:${section.id}`);
  const group = reader.optional('group', sectionId);
  const comment = reader.optional('comment', oneLine);
  const settings = {
    state: reader.optional('state', requestedState) ?? DEFAULTS.state,
    failback: reader.optional('failback', flag) ?? DEFAULTS.failback,
    maxRestart: reader.optional('max_restart', count) ?? DEFAULTS.maxRestart,
    maxRelocate: reader.optional('max_relocate', count) ?? DEFAULTS.maxRelocate,
    autoRebalance: reader.optional('auto-rebalance', flag) ?? DEFAULTS.autoRebalance,
    ...(group && { group }),
    ...(comment && { comment }),
    ...reader.unknownKeys(),
  };
  return id === undefined ? undefined : { id, ...settings };
}

export function resourceSection(resource: ResourceConfig): Section {
  const [type = '', id = ''] = resource.id.split(':');
  const known = {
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
