import { INFINITY } from '@berth/model';
import type { Scene } from '../state/scene';
import type { Unit } from '../state/unit';
import { tableMaker, type Table } from '../table';
import { Absorber, WALKS } from './absorb';
import { assignClone } from './clone';
import { assignMembers, decide, type Assignment } from './primitive';
import { rankHosts } from './rank';

/** Gives every primitive a node or none. It is greedy, and never goes back on a choice. */
export function assignAll(scene: Scene): void {
  const absorber = new Absorber(scene);
  // Each assignment waits for that of its leader. They are stacked here, since chains can be thousands long.
  const stack: Assignment[] = [];
  const begin = (unit: Unit): void => {
    const { top } = unit;
    if (top.stage === 'waiting') {
      const { kind, leaders, followers } = top.blueprint;
      if (kind === 'clone') stack.push(assignClone(scene, absorber, top));
      else if (kind === 'primitive' && leaders.length + followers.length === 0) decide(scene, top);
      else stack.push(assignMembers(scene, absorber, top));
    } else if (unit.stage !== 'assigned') {
      // In a loop, a member whose turn has not come is assigned ahead of its group.
      scene.needsAllScores = true;
      if (top.blueprint.kind === 'group') stack.push(assignMembers(scene, absorber, unit));
    }
  };
  for (const root of inTurn(scene, absorber)) {
    begin(root);
    while (stack.length > 0) {
      const { done, value: leader } = stack.at(-1)!.next();
      if (done) stack.pop();
      else begin(leader);
    }
  }
}

/** By priority. Under a capacity strategy, a tie goes to the resource with the better outlook. */
function inTurn(scene: Scene, absorber: Absorber): Unit[] {
  if (scene.policy.strategy === 'default') return scene.roots.toSorted((a, b) => b.priority - a.priority);

  const ranked = Int32Array.from(
    rankHosts(scene, (host) => host.baseScore),
    ({ index }) => index,
  );
  const newTable = tableMaker(scene.roots.length, scene.hosts.length);
  const outlooks = scene.roots.map((unit): Outlook => {
    const table = outlookOf(scene, absorber, unit, newTable);
    const { current, priority } = unit;
    let from = 0;
    let to = ranked.length;
    while (from < to && table[ranked[from]!] === 0) from++;
    while (from < to && table[ranked[to - 1]!] === 0) to--;
    return {
      unit,
      priority,
      table,
      from,
      to,
      here: current ? Math.max(table[current.index]!, -INFINITY) : -INFINITY,
    };
  });
  outlooks.sort((a, b) => b.priority - a.priority || b.here - a.here || compareByNode(a, b, ranked));
  return outlooks.map(({ unit }) => unit);
}

interface Outlook {
  unit: Unit;
  priority: number;
  table: Table;
  /** Its score on its current node. */
  here: number;
  /** Outside these ranks, its scores are 0. */
  from: number;
  to: number;
}

function compareByNode(a: Outlook, b: Outlook, ranked: Int32Array): number {
  const end = Math.max(a.to, b.to);
  for (let rank = Math.min(a.from, b.from); rank < end; rank++) {
    const order = Math.max(b.table[ranked[rank]!]!, -INFINITY) - Math.max(a.table[ranked[rank]!]!, -INFINITY);
    if (order !== 0) return order;
  }
  return 0;
}

/** A resource's scores with the wishes of its leaders. */
function outlookOf(scene: Scene, absorber: Absorber, root: Unit, newTable: () => Table): Table {
  const unit = root.blueprint.kind === 'group' ? root.children.at(-1)! : root;
  const { leaders } = unit.blueprint;
  if (leaders.length === 0 || !scene.isViable(unit.table)) return unit.table;
  const table = newTable();
  table.set(unit.table);
  unit.visiting = true;
  for (const link of leaders) absorber.absorb(table, link, WALKS.outlook);
  unit.visiting = false;
  return table;
}
