import type { Scene } from '../state/scene';
import type { Unit } from '../state/unit';
import { Absorber } from './absorb';
import { assignClone } from './clone';
import { assignMembers, decide, type Assignment } from './primitive';
import { inTurn } from './turns';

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
