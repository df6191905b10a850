import { isSuspended, listOf, type ProxmoxCluster } from '@berth/model';
import { mapKeys, partition, pickBy } from 'es-toolkit';
import type { ExportOptions, ExportResult, Files } from '../../files';
import { groupSection } from '../config/group';
import { resourceSection } from '../config/resource';
import { ruleSection } from '../config/rule';
import { inventoryRows } from '../status/inventory';
import { managerStatusOf } from '../status/manager';
import { writeCorosync } from '../text/corosync';
import { writeDatacenter } from '../text/datacenter';
import { writeSections } from '../text/sections';
import { hardwareFile } from './facts';
import { forRelease8 } from './release-8';

export function exportProxmox(
  whole: ProxmoxCluster,
  { release = 9, droppedRules = [] }: ExportOptions,
): ExportResult {
  const [suspended, rules] = partition(whole.rules, (rule) => isSuspended(rule, whole));
  const inForce = { ...whole, rules };
  const { cluster, notes } = release === 8 ? forRelease8(inForce, droppedRules) : forRelease9(inForce);
  if (suspended.length > 0) {
    notes.unshift(
      `Left out, since use-location-rules is off: ${listOf(
        suspended.map(({ id }) => id),
        Infinity,
      )}.`,
    );
  }

  const isGuessed = cluster.options['settings-assumed'];
  const written: Files = {
    'resources.cfg': writeSections(cluster.resources.map(resourceSection)),
    ...(release === 9 && { 'rules.cfg': writeSections(cluster.rules.map(ruleSection)) }),
    ...((release === 8 || cluster.groups.length > 0) && {
      'groups.cfg': writeSections(cluster.groups.map(groupSection)),
    }),
  };
  // Named unlike the real files, so that no copy to /etc/pve can overwrite those with guesses.
  const configuration = isGuessed ? mapKeys(written, (_, name) => name.replace('.', '.guessed.')) : written;
  const names = listOf(Object.keys(configuration));
  const fragments = fragmentsOf(cluster);
  const state: Files = {
    'cluster-resources.json': `[\n${inventoryRows(cluster)
      .map((row) => JSON.stringify(row))
      .join(',\n')}\n]\n`,
    'manager-status.json': `${JSON.stringify({ manager_status: managerStatusOf(cluster) }, null, 2)}\n`,
    ...hardwareFile(cluster),
  };
  const usage = [
    isGuessed
      ? `Berth never read this cluster's resources.cfg, so ${names} hold guessed settings, and may lack rules and groups. ` +
        'They are only for an import into Berth. To export files for the cluster, first import it again with its .cfg files.'
      : `${names} go into /etc/pve/ha/, in place of all that the files there hold.`,
    ...Object.keys(fragments).map(
      (name) =>
        `${name} is a fragment. Copy its settings into the real file; never replace that file with it.`,
    ),
    `${listOf(Object.keys(state))} hold nodes, guests and placement for an import into Berth. They do not go into /etc/pve.`,
  ];
  return { files: { ...configuration, ...fragments, ...state }, notes: [...notes, ...usage] };
}

function forRelease9(cluster: ProxmoxCluster): { cluster: ProxmoxCluster; notes: string[] } {
  const notes: string[] = [];
  if (cluster.groups.length > 0) {
    notes.push(
      'Proxmox VE 9 reads groups.cfg, and turns it into rules once every node runs 9. To export rules, migrate the groups first.',
    );
  }
  const negative = cluster.rules.filter((rule) => rule.type === 'location' && rule.affinity === 'negative');
  if (negative.length > 0) {
    const ids = listOf(negative.map(({ id }) => id));
    notes.push(
      `Nodes to avoid need pve-ha-manager 5.2.5 or later. An older one would prefer those nodes: ${ids}.`,
    );
  }
  return { cluster, notes };
}

/** Named unlike the real files, so that copying a whole export to /etc/pve cannot overwrite those. */
function fragmentsOf(cluster: ProxmoxCluster): Files {
  const fragment = (real: string, text: string): string =>
    text && `# Part of /etc/pve/${real}. Never replace that file with this one.\n${text}`;
  const fragments = {
    'datacenter.fragment.cfg': fragment('datacenter.cfg', writeDatacenter(cluster.options)),
    'corosync.fragment.conf': fragment('corosync.conf', writeCorosync(cluster)),
  };
  return pickBy(fragments, (text) => text !== '');
}
