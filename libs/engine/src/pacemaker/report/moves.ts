import { formatScore, type Move, type Reason } from '@berth/model';
import { difference, maxBy } from 'es-toolkit';
import type { Course } from '../actions/courses';
import * as because from '../reasons';
import type { Run } from '../run';
import type { Host } from '../state/host';
import type { Scene } from '../state/scene';
import type { Unit } from '../state/unit';
import { TIE_BREAKS } from './explain';
import { refusalsOn } from './refusals';
import { partsOn } from './scores';

interface Passage {
  course: Course;
  from: string;
  /** The changes themselves ended it there, as when a node fails. */
  wasLost: boolean;
}

/** Pairs each start with a node that the resource left, in this run or by the changes since `before`. */
function passagesOf(run: Run, before: Scene): Passage[] {
  const starts = new Map<string, Course[]>();
  for (const course of run.courses) {
    const { name } = course.unit.blueprint;
    if (course.start) starts.set(name, [...(starts.get(name) ?? []), course]);
  }
  const stopped = new Set(run.courses.flatMap(({ stops }) => stops));
  return [...starts].flatMap(([id, courses]) => {
    const earlier = before.copiesOf(id).flatMap(({ activities }) => activities.map(({ host }) => host.name));
    const activities = run.copiesOf(id).flatMap((unit) => unit.activities);
    const remaining = activities
      .filter((one) => !stopped.has(one) && !one.host.getsFenced)
      .map(({ host }) => host.name);
    const left = difference(earlier, [...remaining, ...courses.map(({ start }) => start!.name)]);
    const arrivals = courses.filter(({ start, live }) => live || !earlier.includes(start!.name));
    return arrivals.slice(0, left.length).map((course) => {
      const own = left.findIndex((name) => name === course.unit.current?.name);
      const [from] = left.splice(Math.max(own, 0), 1) as [string];
      return {
        course,
        from,
        wasLost: !activities.some(({ host }) => host.name === from && !host.getsFenced),
      };
    });
  });
}

/** Only a move from a node that is still available needs its scores itemized. */
export function movesOf(run: Run, before: Scene): Move[] {
  const passages = passagesOf(run, before);
  const unclear = passages
    .filter(({ from }) => run.hostNamed(from)?.available)
    .map(({ course }) => course.unit.blueprint.name);
  const itemized = run.itemizing(unclear);
  return passages.map(({ course: { unit, start, live }, from, wasLost }) => ({
    resource: unit.blueprint.name,
    from,
    to: start!.name,
    action: live ? 'migrate' : wasLost || unit.failed ? 'recover' : 'relocate',
    reason: reasonToMove(itemized, itemized.unit(unit.blueprint), itemized.hostNamed(from), from),
  }));
}

function reasonToMove(run: Run, unit: Unit, from: Host | undefined, name: string): Reason {
  if (!from) return { code: 'node-offline', message: `${name} has left the cluster.`, node: name };
  if (!from.available) return because.unavailable(from);
  const [refusal] = refusalsOn(run, unit, from);
  if (refusal) return refusal;

  const to = unit.assigned!;
  const [here, there] = [unit.table[from.index]!, unit.table[to.index]!];
  const gains = [
    ...partsOn(unit, to),
    ...partsOn(unit, from).map((part) => ({ ...part, value: -part.value })),
  ];
  const strongest = maxBy(gains, ({ value }) => value);
  if (there <= here || !strongest) {
    const message = `${to.name} and ${name} both score ${formatScore(there)}. ${TIE_BREAKS[run.policy.strategy]}`;
    return { code: 'load', message, node: to.name };
  }
  const { value: _gain, ...reason } = strongest;
  return {
    ...reason,
    message: `${to.name} scores ${formatScore(there)}, and ${name} ${formatScore(here)}. ${reason.message}`,
  };
}
