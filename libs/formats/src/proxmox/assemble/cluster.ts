import {
  groupRuleId,
  LIMITS,
  listOf,
  PROXMOX_OPTION_DEFAULTS,
  type ProxmoxCluster,
  type ProxmoxOptions,
  type ProxmoxRule,
} from '@berth/model';
import type { ImportResult } from '../../files';
import { withExportedFacts } from '../export/facts';
import { withFacts, withKnownFacts } from '../facts/apply';
import type { Readings } from '../readings';
import { assembleNodes } from './nodes';
import { assembleResources, listConfiguredGuests } from './resources';

/** What the files leave out of the guests' hardware is kept from `stored`. */
export function assemble(readings: Readings, stored?: ProxmoxCluster): ImportResult<ProxmoxCluster> {
  const { report } = readings;
  const groups = readings.groups.items();
  const mirrored = new Set(
    groups.map(({ id }) => groupRuleId(id)).filter((id) => readings.listedRules.has(id)),
  );
  const rules = readings.rules.items().filter(({ id }) => !mirrored.has(id));
  listConfiguredGuests(readings);
  const nodes = assembleNodes(readings);
  const { resources, guests } = assembleResources(readings, nodes);
  if (Math.max(resources.length, guests.length) > LIMITS.resources) {
    report.refuse(
      'past-limit',
      `Berth takes at most ${LIMITS.resources} resources, and as many other guests.`,
    );
  }

  const cluster: ProxmoxCluster = {
    manager: 'proxmox',
    options: {
      ...optionsOf(readings, rules),
      ...(readings.resources.size === 0 && resources.length > 0 && { 'settings-assumed': true }),
    },
    nodes,
    resources,
    rules,
    groups,
    guests,
  };
  reportLooseEnds(readings, cluster);
  const exported = readings.exported ? withExportedFacts(cluster, readings.exported) : cluster;
  const known = stored ? withKnownFacts(exported, stored) : exported;
  return { cluster: withFacts(known, readings.facts, report), findings: report.list() };
}

function optionsOf(readings: Readings, rules: ProxmoxRule[]): ProxmoxOptions {
  const [crs, ha, votes] = [
    readings.settings.get('crs'),
    readings.settings.get('ha'),
    readings.votes.items().at(-1),
  ];
  const unknownKeys = { ...crs?.unknownKeys, ...ha?.unknownKeys };
  return {
    ...PROXMOX_OPTION_DEFAULTS,
    'use-location-rules': readings.groups.size === 0 || rules.some(({ type }) => type === 'location'),
    'quorum-device-votes': votes?.deviceVotes ?? 0,
    'two-node': votes?.twoNode ?? false,
    ...readings.shownOptions,
    ...crs,
    ...ha,
    ...(Object.keys(unknownKeys).length > 0 && { unknownKeys }),
  };
}

/** Names of things that the cluster lacks. Proxmox passes over them, but they are often slips. */
function reportLooseEnds(readings: Readings, { nodes, resources, rules, groups }: ProxmoxCluster): void {
  const { report } = readings;
  const nodeNames = new Set(nodes.map(({ name }) => name));
  const resourceIds = new Set(resources.map(({ id }) => id));
  if (resources.length === 0 && rules.length + groups.length > 0) {
    report.warn('no-resources', 'No file lists HA resources, so nothing is placed. Add resources.cfg.');
  }
  for (const item of [...rules, ...groups]) {
    const at = ('type' in item ? readings.rules : readings.groups).sourceOf(item.id);
    const strangers = Object.keys('nodes' in item ? item.nodes : {}).filter((name) => !nodeNames.has(name));
    const outsiders = ('resources' in item ? item.resources : []).filter((id) => !resourceIds.has(id));
    if (strangers.length > 0) {
      report.warn(
        'unknown-node',
        `${item.id} names ${listOf(strangers)}, which the cluster does not have.`,
        at,
      );
    }
    if (outsiders.length > 0 && resources.length > 0) {
      report.warn('unknown-member', `${item.id} names ${listOf(outsiders)}, which HA does not manage.`, at);
    }
  }
  for (const { id, group } of resources) {
    if (group === undefined || readings.groups.get(group)) continue;
    const message = `${id} is in the group ${group}, which no file defines, so it may run on any node.`;
    report.warn('unknown-group', message, readings.resources.sourceOf(id));
  }
}
