import { memoize } from 'es-toolkit';
import type { Scene } from '../state/scene';
import type { Unit } from '../state/unit';
import { ABSENT } from '../table';
import { isInfluential, WALKS, type Absorber } from './absorb';

export function hasFailed(instance: Unit): boolean {
  return instance.failed || instance.children.some(({ failed }) => failed);
}

/** Compares the instances of one clone: the one that comes first has the better claim to stay. */
export function instanceOrder(scene: Scene, absorber: Absorber, clone: Unit): (a: Unit, b: Unit) => number {
  const isWelcome = ({ current, table }: Unit): boolean => !current || table[current.index]! >= 0;
  const pull = memoize(({ current }: Unit): number => {
    const table = new Int32Array(scene.hosts.length).fill(ABSENT);
    table[current!.index] = current!.baseScore;
    for (const link of clone.blueprint.leaders) absorber.absorb(table, link, WALKS.pullOfLeader);
    for (const link of clone.blueprint.followers) {
      if (isInfluential(scene, link)) absorber.absorb(table, link, WALKS.pullOfFollower);
    }
    return table[current!.index]!;
  });

  return (a, b) => {
    const prefer = (test: (instance: Unit) => boolean): number => Number(test(b)) - Number(test(a));
    const first =
      (a.isActive && b.isActive ? a.activities.length - b.activities.length : 0) ||
      prefer(isWelcome) ||
      b.priority - a.priority ||
      prefer(({ isActive }) => isActive);
    const byNumber = a.blueprint.instance! - b.blueprint.instance!;
    if (first || !a.isActive || !isWelcome(a)) return first || byNumber;
    return (
      prefer(({ current }) => current!.available) ||
      prefer(({ current }) => clone.table[current!.index] !== ABSENT) ||
      prefer((instance) => !hasFailed(instance)) ||
      pull(b) - pull(a) ||
      byNumber
    );
  };
}
