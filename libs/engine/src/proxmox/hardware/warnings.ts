import {
  countOf,
  type Guest,
  type Hardware,
  type ProxmoxNode,
  type Reason,
  type Replica,
} from '@berth/model';
import type { Arrival } from '../../simulation';
import { isReplicatedTo, type Inventory } from './inventory';
import { UNCERTAIN_DEVICES } from './obstacles';
import { hostDevice } from './reasons';

/** Types that every x86-64 node of a supported release offers, and those that take what the node has. */
const PORTABLE_CPU = /^(kvm(32|64)|qemu(32|64)|x86-64-v2(-AES)?)$/;
const HOST_CPU = /^(host|max)$/;

/** The data that a guest may lose on its way to a node, and what may go wrong there but cannot be predicted. */
export function warningsOf(
  inventory: Inventory,
  { kind, hardware }: Guest,
  source: ProxmoxNode,
  target: ProxmoxNode,
  arrival: Arrival,
): Reason[] {
  const found: Reason[] = [];
  if (!hardware) return found;
  const node = target.name;
  const replica = arrival === 'recover' && replicaInUse(inventory, hardware, source.name, node);
  if (replica) found.push(dataLoss(replica, node));
  const cpu = cpuDoubt(hardware, source, target, arrival === 'migrate' && kind === 'vm');
  if (cpu) found.push({ code: 'cpu-model', message: cpu, node });
  if (hardware.hugePages)
    found.push({ code: 'huge-pages', message: `It needs free huge pages on ${node}.`, node });
  for (const device of hardware.hostDevices) {
    if (node === hardware.readOn || !UNCERTAIN_DEVICES.includes(device.kind)) continue;
    const reason = hostDevice(device, hardware);
    found.push({ ...reason, message: `${reason.message} It may not work on ${node}.` });
  }
  return found;
}

function replicaInUse(
  inventory: Inventory,
  hardware: Hardware,
  source: string,
  target: string,
): Replica | undefined {
  if (hardware.replicas.length === 0) return undefined;
  // After an earlier recovery the job runs the other way, and the first disks are the replica.
  const node = target === hardware.volumesOn ? source : target;
  const disks = hardware.volumes.filter((volume) => inventory.isLocalDisk(volume));
  const isWhole = disks.length > 0 && disks.every((disk) => isReplicatedTo(hardware, disk, node));
  return isWhole ? hardware.replicas.find((replica) => replica.node === node) : undefined;
}

function dataLoss({ schedule, longestInterval, stale }: Replica, node: string): Reason {
  const start = `It starts from its replica on ${node}`;
  if (stale) {
    const since = stale.lastSync ? `${stale.lastSync.slice(0, 16).replace('T', ' ')} UTC` : 'its last sync';
    const message = `${start}, which is not kept up to date, and loses all data since ${since}.`;
    return { code: 'data-loss', message, node, cure: 'Repair or enable its replication job.' };
  }
  const loss =
    longestInterval === null
      ? `the data since its last sync (${schedule})`
      : `up to ${inWords(longestInterval)} of data`;
  return { code: 'data-loss', message: `${start}, and may lose ${loss}.`, node };
}

function inWords(seconds: number): string {
  const minutes = Math.ceil(seconds / 60);
  if (minutes < 120) return countOf(minutes, 'minute');
  const hours = Math.ceil(minutes / 60);
  return hours <= 48 ? countOf(hours, 'hour') : countOf(Math.ceil(hours / 24), 'day');
}

function cpuDoubt(
  { cpuType }: Hardware,
  source: ProxmoxNode,
  target: ProxmoxNode,
  isLive: boolean,
): string | undefined {
  if (!cpuType || !source.cpuModel || !target.cpuModel || source.cpuModel === target.cpuModel)
    return undefined;
  const unlike = `${target.name} has another CPU (${target.cpuModel})`;
  if (HOST_CPU.test(cpuType))
    return isLive ? `Its CPU type is ${cpuType} and ${unlike}, so it may crash as it moves live.` : undefined;
  return PORTABLE_CPU.test(cpuType) ? undefined : `${unlike}, which may not offer its CPU type ${cpuType}.`;
}
