import type { Guest, NodeLoad } from '@berth/model';
import { sumBy } from 'es-toolkit';
import type { Board } from '../board';
import type { Host } from '../host';
import { cpusOn } from '../load/sized';

export function loadsOf(board: Board): NodeLoad[] {
  const running = board.hosts.map((): Guest[] => []);
  for (const { upOn, resource } of board.services) if (upOn) running[upOn.index]!.push(resource);
  for (const guest of board.cluster.guests)
    if (guest.running) running[board.host(guest.node).index]!.push(guest);
  return board.hosts.map((host) => loadOf(host, host.state === 'offline' ? [] : running[host.index]!));
}

function loadOf(host: Host, guests: Guest[]): NodeLoad {
  const { node } = host;
  const usedCpus = node.overheadCpus + sumBy(guests, (guest) => guest.usedCpus);
  const usedMemory = node.overheadMemory + sumBy(guests, (guest) => guest.usedMemory);
  const isMeasured = host.state !== 'offline' && usedMemory > 0;
  return {
    node: node.name,
    running: guests.length,
    unsized: guests.filter(({ cpus, memory }) => cpus === null || memory === null).length,
    meters: [
      {
        name: 'cpu',
        unit: 'cpus',
        capacity: node.cpus,
        configured: sumBy(guests, (guest) => cpusOn(guest, host)),
        used: isMeasured ? usedCpus : null,
      },
      {
        name: 'memory',
        unit: 'bytes',
        capacity: node.memory,
        configured: sumBy(guests, (guest) => guest.memory ?? 0),
        used: isMeasured ? usedMemory : null,
      },
    ],
  };
}
