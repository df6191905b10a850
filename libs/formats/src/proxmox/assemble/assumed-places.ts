import { blankGuest, listOf, type Guest, type LocationRule, type ProxmoxNode } from '@berth/model';
import type { ResourceConfig } from '../config/resource';
import type { Readings } from '../readings';

type Preference = Pick<LocationRule, 'nodes' | 'affinity'>;

/** Deals the resources that no file places out over the nodes that each prefers, and says so. */
export function assumePlaces(
  readings: Readings,
  unplaced: ResourceConfig[],
  nodes: ProxmoxNode[],
): Map<string, Guest> {
  if (unplaced.length === 0) return new Map();
  reportAssumption(readings, unplaced);
  const locations = new Map<string, Preference>();
  for (const rule of readings.rules.items()) {
    if (rule.type === 'location' && rule.enabled) for (const id of rule.resources) locations.set(id, rule);
  }
  const favourites = new Map<Preference | undefined, string[]>();
  // Where the guests are listed, one that is not among them does not exist.
  const exists = readings.guests.size === 0;
  return new Map(
    unplaced.map(({ id, group = '', state }, turn) => {
      const preference = readings.groups.get(group) ?? locations.get(id);
      const names = favourites.get(preference) ?? favouritesOf(preference, nodes);
      favourites.set(preference, names);
      return [id, { ...blankGuest(id, names[turn % names.length]!), running: exists && state === 'started' }];
    }),
  );
}

function favouritesOf(preference: Preference | undefined, nodes: ProxmoxNode[]): string[] {
  const priorities = new Map(Object.entries(preference?.nodes ?? {}));
  const rank = ({ name, state }: ProxmoxNode): number => {
    if (state !== 'online') return -Infinity;
    return preference?.affinity === 'negative' ? -Number(priorities.has(name)) : (priorities.get(name) ?? -1);
  };
  const top = Math.max(...nodes.map(rank));
  return nodes.filter((node) => rank(node) === top).map(({ name }) => name);
}

function reportAssumption({ guests, resources, report }: Readings, unplaced: ResourceConfig[]): void {
  const ids = unplaced.map(({ id }) => id);
  const message =
    guests.size === 0
      ? `No file tells the node of ${listOf(ids)}, so Berth assumes one that the rules prefer. Real moves will differ. ` +
        'Add the output of "ha-manager status", or the JSON of /cluster/resources.'
      : `The guest list lacks ${listOf(ids)}, so Berth assumes a node. Proxmox skips a resource whose guest is gone: ` +
        'remove it, or list the guests with the privilege VM.Audit.';
  report.warn('assumed-placement', message, resources.sourceOf(ids[0]!));
}
