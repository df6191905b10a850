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
import type { Parts } from '../parts';
import { assembleNodes } from './nodes';
import { assembleResources, listConfiguredGuests } from './resources';

/** What the files leave out of the guests' hardware is kept from `stored`. */
export function assemble(parts: Parts, stored?: ProxmoxCluster): ImportResult<ProxmoxCluster> {
  const { report } = parts;
  const groups = parts.groups.items();
  const mirrored = new Set(groups.map(({ id }) => groupRuleId(id)).filter((id) => parts.listedRules.has(id)));
  const rules = parts.rules.items().filter(({ id }) => !mirrored.has(id));
  listConfiguredGuests(parts);
  const nodes = assembleNodes(parts);
  const { resources, guests } = assembleResources(parts, nodes);
  if (Math.max(resources.length, guests.length) > LIMITS.resources) {
    report.refuse(
      'past-limit',
      `Berth takes at most ${LIMITS.resources} resources, and as many other guests.`,
    );
  }

  const cluster: ProxmoxCluster = {
    manager: 'proxmox',
    options: {
      ...optionsOf(parts, rules),
      ...(parts.resources.size === 0 && resources.length > 0 && { 'settings-assumed': true }),
    },
    nodes,
    resources,
    rules,
    groups,
    guests,
  };
  reportLooseEnds(parts, cluster);
  const exported = parts.exported ? withExportedFacts(cluster, parts.exported) : cluster;
  const known = stored ? withKnownFacts(exported, stored) : exported;
  return { cluster: withFacts(known, parts.facts, report), findings: report.list() };
}

function optionsOf(parts: Parts, rules: ProxmoxRule[]): ProxmoxOptions {
  const [crs, ha, votes] = [parts.settings.get('crs'), parts.settings.get('ha'), parts.votes.items().at(-1)];
  const unknownKeys = { ...crs?.unknownKeys, ...ha?.unknownKeys };
  return {
    ...PROXMOX_OPTION_DEFAULTS,
    'use-location-rules': parts.groups.size === 0 || rules.some(({ type }) => type === 'location'),
    'quorum-device-votes': votes?.deviceVotes ?? 0,
    'two-node': votes?.twoNode ?? false,
    ...parts.shownOptions,
    ...crs,
    ...ha,
    ...(Object.keys(unknownKeys).length > 0 && { unknownKeys }),
  };
}

/** Names of things that the cluster lacks. Proxmox passes over them, but they are often slips. */
function reportLooseEnds(parts: Parts, { nodes, resources, rules, groups }: ProxmoxCluster): void {
  const { report } = parts;
  const nodeNames = new Set(nodes.map(({ name }) => name));
  const resourceIds = new Set(resources.map(({ id }) => id));
  if (resources.length === 0 && rules.length + groups.length > 0) {
    report.warn('no-resources', 'No file lists HA resources, so nothing is placed. Add resources.cfg.');
  }
  for (const item of [...rules, ...groups]) {
    const at = ('type' in item ? parts.rules : parts.groups).sourceOf(item.id);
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
    if (group === undefined || parts.groups.get(group)) continue;
    const message = `${id} is in the group ${group}, which no file defines, so it may run on any node.`;
    report.warn('unknown-group', message, parts.resources.sourceOf(id));
  }
}
