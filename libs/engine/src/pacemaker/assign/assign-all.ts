import { INFINITY } from '@berth/model';
import type { Scene } from '../state/scene';
import type { Unit } from '../state/unit';
import type { Table } from '../table';
import { Absorber, WALKS } from './absorb';
import { assignClone } from './clone';
import { assignMembers, decide, type Assignment } from './primitive';
import { rankHosts } from './rank';

/** Gives every primitive a node or none. It is greedy, and never goes back on a choice. */
export function assignAll(scene: Scene): void {
  const absorber = new Absorber(scene);
  // Each assignment waits for that of its leader. They are stacked here, since chains can be thousands long.
  const stack: Assignment[] = [];
  const begin = (top: Unit): void => {
    if (top.stage !== 'waiting') return;
    const { kind, leaders, followers } = top.blueprint;
    if (kind === 'clone') stack.push(assignClone(scene, absorber, top));
    else if (kind === 'primitive' && leaders.length + followers.length === 0) decide(scene, top);
    else stack.push(assignMembers(scene, absorber, top));
  };
  for (const root of inTurn(scene, absorber)) {
    begin(root);
    while (stack.length > 0) {
      const { done, value: leader } = stack.at(-1)!.next();
      if (done) stack.pop();
      else begin(leader.top);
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
  const entries = scene.roots.map((unit) => {
    const table = outlookOf(scene, absorber, unit);
    const { current, priority } = unit;
    return { unit, priority, table, here: current ? Math.max(table[current.index]!, -INFINITY) : -INFINITY };
  });
  entries.sort(
    (a, b) => b.priority - a.priority || b.here - a.here || compareTables(a.table, b.table, ranked),
  );
  return entries.map(({ unit }) => unit);
}

function compareTables(a: Table, b: Table, ranked: Int32Array): number {
  for (let rank = 0; rank < ranked.length; rank++) {
    const index = ranked[rank]!;
    if (a[index] !== b[index] && (a[index]! > -INFINITY || b[index]! > -INFINITY))
      return b[index]! - a[index]!;
  }
  return 0;
}

/** A resource's scores with the wishes of its leaders. */
function outlookOf(scene: Scene, absorber: Absorber, root: Unit): Table {
  const unit = root.blueprint.kind === 'group' ? root.children.at(-1)! : root;
  const { leaders } = unit.blueprint;
  if (leaders.length === 0 || !scene.isViable(unit.table)) return unit.table;
  const table = unit.table.slice();
  unit.visiting = true;
  for (const link of leaders) absorber.absorb(table, link, WALKS.outlook);
  unit.visiting = false;
  return table;
}
