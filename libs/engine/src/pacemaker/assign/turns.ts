import { INFINITY } from '@berth/model';
import type { Scene } from '../state/scene';
import type { Unit } from '../state/unit';
import type { Table } from '../table';
import type { Absorber } from './absorb';
import { Outlooks } from './outlook';
import { rankHosts } from './rank';

interface Claim {
  unit: Unit;
  priority: number;
  outlook: Table;
  /** Its score on its current node. */
  here: number;
  /** Outside these ranks of nodes, its scores are 0. */
  from: number;
  to: number;
  /** Its score at `from`, which settles most comparisons. */
  first: number;
}

/** The top-level resources by priority. Under a capacity strategy, a tie goes to the better outlook. */
export function inTurn(scene: Scene, absorber: Absorber): Unit[] {
  if (scene.policy.strategy === 'default') return scene.roots.toSorted((a, b) => b.priority - a.priority);
  const ranked = rankHosts(scene, (host) => host.baseScore).map(({ index }) => index);
  const outlooks = new Outlooks(scene, absorber);
  return scene.roots
    .map((unit) => claimOf(unit, outlooks.of(unit), ranked))
    .sort((a, b) => b.priority - a.priority || b.here - a.here || compareByNode(a, b, ranked))
    .map(({ unit }) => unit);
}

function claimOf(unit: Unit, outlook: Table, ranked: number[]): Claim {
  const { current, priority } = unit;
  let from = 0;
  let to = ranked.length;
  while (from < to && outlook[ranked[from]!] === 0) from++;
  while (from < to && outlook[ranked[to - 1]!] === 0) to--;
  const here = current ? Math.max(outlook[current.index]!, -INFINITY) : -INFINITY;
  const first = from < to ? Math.max(outlook[ranked[from]!]!, -INFINITY) : 0;
  return { unit, priority, outlook, here, from, to, first };
}

function compareByNode(a: Claim, b: Claim, ranked: number[]): number {
  if (a.from !== b.from) return a.from < b.from ? -a.first : b.first;
  if (a.first !== b.first) return b.first - a.first;
  const end = Math.max(a.to, b.to);
  for (let rank = a.from + 1; rank < end; rank++) {
    const index = ranked[rank]!;
    const order = Math.max(b.outlook[index]!, -INFINITY) - Math.max(a.outlook[index]!, -INFINITY);
    if (order !== 0) return order;
  }
  return 0;
}
