import type { NodeLoad } from '@berth/model';
import type { Board } from '../board';
import { cpusOn, footprintOf, type Footprint } from '../footprint';
import type { Host } from '../host';

export function loadsOf(board: Board): NodeLoad[] {
  const tallies = board.hosts.map((host) => new Tally(host));
  for (const { upOn, footprint } of board.services) if (upOn) tallies[upOn.index]!.add(footprint);
  for (const guest of board.cluster.guests)
    if (guest.running) tallies[board.host(guest.node).index]!.add(footprintOf(guest));
  return tallies.map((tally) => tally.toLoad());
}

class Tally {
  private running = 0;
  private unsized = 0;
  private cpus = 0;
  private memory = 0;
  private usedCpus = 0;
  private usedMemory = 0;

  constructor(private readonly host: Host) {}

  add(guest: Footprint): void {
    if (this.host.state === 'offline') return;
    this.running++;
    if (guest.cpus === null || guest.memory === null) this.unsized++;
    this.cpus += cpusOn(guest, this.host);
    this.memory += guest.memory ?? 0;
    this.usedCpus += guest.usedCpus;
    this.usedMemory += guest.usedMemory;
  }

  toLoad(): NodeLoad {
    const { node, state } = this.host;
    const [usedCpus, usedMemory] = [node.overheadCpus + this.usedCpus, node.overheadMemory + this.usedMemory];
    const isMeasured = state !== 'offline' && usedMemory > 0;
    return {
      node: node.name,
      running: this.running,
      unsized: this.unsized,
      meters: [
        {
          name: 'cpu',
          unit: 'cpus',
          capacity: node.cpus,
          configured: this.cpus,
          used: isMeasured ? usedCpus : null,
        },
        {
          name: 'memory',
          unit: 'bytes',
          capacity: node.memory,
          configured: this.memory,
          used: isMeasured ? usedMemory : null,
        },
      ],
    };
  }
}
