import type { Scene } from '../state/scene';
import type { Host } from '../state/host';
import type { Unit } from '../state/unit';

/** The primitive that speaks for a resource in each instance: itself, or the first member. */
export function spokesmen(scene: Scene, id: string): Unit[] {
  return scene
    .copiesOf(id)
    .flatMap((unit) => (unit.blueprint.kind === 'clone' ? unit.children : unit))
    .map((unit) => unit.children[0] ?? unit);
}

/** For a clone, a node is judged by the instance that got it, or else by one that got none. */
export function judgeOn(units: Unit[], host: Host): Unit {
  if (units.length === 1) return units[0]!;
  return (
    units.find(({ assigned }) => assigned === host) ??
    units.find(({ assigned }) => !assigned) ??
    units.at(-1)!
  );
}
