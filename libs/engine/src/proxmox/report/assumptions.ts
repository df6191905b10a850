import { listOf, type Assumption, type ProxmoxCluster, type ProxmoxResource } from '@berth/model';
import type { Board } from '../board';
import { Inventory } from '../hardware/inventory';
import { poolsOf } from './hazards';

const COLLECT = "Collect the cluster's facts and import the archive, or state that all guests run anywhere.";

/** The facts that are missing to tell whether the guests run. The manager's own work changes none of them. */
export function missingFacts({ resources, nodes, infrastructure }: ProxmoxCluster): Assumption[] {
  const inventory = Inventory.of(infrastructure);
  const unread: string[] = [];
  const [storages, mappings, cephStorages] = [new Set<string>(), new Set<string>(), new Set<string>()];
  let needsBridges = false;

  for (const { id, hardware } of resources.filter(isLeftOpen)) {
    if (!hardware) {
      unread.push(id);
      continue;
    }
    for (const volume of hardware.volumes) {
      const storage = inventory.storageOf(volume);
      const { ceph } = infrastructure ?? {};
      if (!storage) storages.add(volume.storage);
      else if (storage.ceph && !(ceph?.osdHosts && poolsOf(ceph, storage).length > 0))
        cephStorages.add(storage.id);
    }
    for (const use of hardware.mappings) if (!inventory.mappingOf(use)) mappings.add(use.id);
    needsBridges ||= hardware.bridges.some((bridge) => !inventory.vnets.has(bridge));
  }

  const withoutBridges = needsBridges ? nodes.filter(({ bridges }) => !bridges).map(({ name }) => name) : [];
  return [
    ...unchecked('hardware-unknown', unread, (list) => `where ${list} can run`),
    ...unchecked('storage-unknown', [...storages], (list) => `which nodes have the storage ${list}`),
    ...unchecked('mappings-unknown', [...mappings], (list) => `which nodes have the mapping ${list}`),
    ...unchecked('bridges-unknown', withoutBridges, (list) => `the bridges of ${list}`),
    ...unchecked('ceph-unknown', [...cephStorages], (list) => `the OSD hosts and pools behind ${list}`),
  ];
}

const isLeftOpen = ({ state, runsOn }: ProxmoxResource): boolean => state === 'started' && !runsOn;

function unchecked(code: string, names: string[], what: (list: string) => string): Assumption[] {
  if (names.length === 0) return [];
  return [{ code, message: `Berth was not told ${what(listOf(names, 3))}. ${COLLECT}`, unchecked: true }];
}

export function guessedNodes({ roster: { guessed } }: Board): Assumption[] {
  if (guessed.length === 0) return [];
  const message = `Berth was not told which node holds ${listOf(guessed, 3)}. Import the output of /cluster/resources.`;
  return [{ code: 'nodes-guessed', message, unchecked: true }];
}

export function unknownRelease({ cluster: { options, guests, rules }, services }: Board): Assumption[] {
  const matters = (): boolean =>
    guests.some(({ running }) => running) ||
    rules.some(({ type, enabled }) => enabled && type === 'colocation') ||
    services.some(({ phase, upOn }) => upOn && phase === 'ignored');
  if (options.release !== null || options.scheduler === 'dynamic' || !matters()) return [];
  const message =
    'Berth takes the newest release of pve-ha-manager. Those before 5.1.2 can choose other nodes here. ' +
    'Import the output of pveversion -v, or set the release.';
  return [{ code: 'release-unknown', message, unchecked: false }];
}
