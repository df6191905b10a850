import type { ScoreTable } from '../score-table';
import type { Host } from './host';
import type { Resource, ScoreEntry } from './resource';

/**
 * What the decisions about one component rest on. An available node's scores do not depend on which other
 * nodes are available, so only a question about all nodes at once can, and each of those is asked here.
 */
export class DecisionBasis {
  /** The decisions stay the same for as long as these nodes are available, whichever others leave. */
  readonly hosts: Host[] = [];
  /** False once anything else has had a say, such as the time. */
  isRepeatable = true;

  /** Kept only if a resource of the component is to be explained: the bans that no colocation made. */
  bans: (ScoreEntry & { resource: Resource })[] | undefined = undefined;

  constructor(private readonly all: Host[]) {}

  need(host: Host): void {
    if (!host.available) this.isRepeatable = false;
    else if (!this.hosts.includes(host)) this.hosts.push(host);
  }

  /** Whether that many available nodes score 0 or more. */
  hasCandidates(table: ScoreTable, wanted = 1): boolean {
    const { all, hosts } = this;
    let found = 0;
    for (const { index } of hosts) if (table[index]! >= 0 && ++found === wanted) return true;
    // Starting at its own node keeps all components from coming to need the first one.
    const start = hosts[0]?.index ?? 0;
    for (let i = 0; i < all.length; i++) {
      const host = all[(start + i) % all.length]!;
      if (!host.available || table[host.index]! < 0 || hosts.includes(host)) continue;
      hosts.push(host);
      if (++found === wanted) return true;
    }
    return false;
  }
}
