import { listOf, MANAGER_STOPPED, type Ceph, type Guest, type Hazard, type Storage } from '@berth/model';
import type { Board } from '../board';
import { localManagerStopped } from '../reasons';

export function hazardsOf(board: Board): Hazard[] {
  return [
    ...disarmed(board),
    ...stoppedManager(board),
    ...stoppedLocalManagers(board),
    ...stalledCeph(board),
  ];
}

function disarmed({ isDisarmed, cluster }: Board): Hazard[] {
  if (!isDisarmed) return [];
  const message = `HA is disarmed (${cluster.options.disarm}), so nothing is fenced, recovered or started. Arm it with "ha-manager crm-command arm-ha".`;
  return [{ code: 'ha-disarmed', message }];
}

function stoppedManager({ cluster }: Board): Hazard[] {
  return cluster.options['manager-stopped'] ? [MANAGER_STOPPED] : [];
}

function stoppedLocalManagers({ hosts }: Board): Hazard[] {
  return hosts
    .filter(({ node, state }) => node.localManagerStopped && state !== 'offline')
    .map((host) => {
      const { message, cure } = localManagerStopped(host);
      return {
        code: 'local-manager-stopped',
        message: `${message} The manager still sends guests there. ${cure}`,
        nodes: [host.name],
      };
    });
}

function stalledCeph({ cluster, hosts, services }: Board): Hazard[] {
  const { storages = [], ceph } = cluster.infrastructure ?? {};
  if (!ceph) return [];
  const down = new Set(hosts.filter(({ state }) => state === 'offline').map(({ name }) => name));
  return storages.flatMap((storage): Hazard[] => {
    const stall = storage.ceph && !storage.disabled && stallOf(ceph, storage, down);
    if (!stall) return [];
    const running = [
      ...services.filter(({ upOn }) => upOn).map(({ resource }) => resource),
      ...cluster.guests.filter((guest) => guest.running),
    ];
    const isOnIt = ({ hardware }: Guest): boolean | undefined =>
      hardware?.volumes.some((volume) => volume.storage === storage.id && volume.kind === 'disk');
    // A guest whose disks are unknown may well be on it.
    if (running.every((guest) => isOnIt(guest) === false)) return [];
    const resources = running.filter(isOnIt).map(({ id }) => id);
    const named = resources.length > 0 ? ` (${listOf(resources)})` : '';
    const message = `Ceph stalls: ${stall.cause}. The guests on ${storage.id}${named} hang, though the manager counts them as running.`;
    return [{ code: 'ceph-stalls', message, nodes: stall.nodes, resources }];
  });
}

function stallOf(
  ceph: Ceph,
  storage: Storage,
  down: Set<string>,
): { cause: string; nodes: string[] } | undefined {
  const monitors = ceph.monitors.filter((node) => down.has(node));
  if (monitors.length > 0 && 2 * monitors.length >= ceph.monitors.length)
    return { cause: `${monitors.length} of its ${ceph.monitors.length} monitors are down`, nodes: monitors };
  const osdHosts = ceph.osdHosts?.filter((node) => down.has(node)) ?? [];
  const pool = poolsOf(ceph, storage).find(({ size, minSize }) => osdHosts.length > size - minSize);
  if (!pool) return undefined;
  const cause = `without the OSDs of ${listOf(osdHosts)}, the pool ${pool.name} has fewer than the ${pool.minSize} of ${pool.size} copies that it needs`;
  return { cause, nodes: osdHosts };
}

/** A CephFS storage does not name its pools, so any of them may hold its data. */
export function poolsOf({ pools }: Ceph, { ceph }: Storage): Ceph['pools'] {
  return pools.filter(({ name }) => ceph?.pool === undefined || name === ceph.pool);
}
