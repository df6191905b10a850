import type { Host } from '../state/host';
import type { Scene, Stray } from '../state/scene';
import type { Activity, Unit } from '../state/unit';
import { canStopOn, type Prospects } from './prospects';

/** All that one primitive does in a run. What is on a node that gets fenced just ends. */
export interface Course {
  unit: Unit;
  demotes: Activity[];
  stops: Activity[];
  start: Host | undefined;
  /** The stop and the start are one live migration. */
  live: boolean;
  promotes: boolean;
}

/** The courses of the primitives that do anything. */
export function coursesOf(scene: Scene, prospects: Prospects): Course[] {
  const courses: Course[] = [];
  for (const unit of scene.units) {
    const { blueprint, managed, activities, assigned } = unit;
    if (blueprint.kind !== 'primitive' || !managed || (!assigned && activities.length === 0)) continue;
    const stays = prospects.stays(unit);
    if (stays && activities.length === 1 && !blueprint.cloning?.promotable) continue;

    const isStuck = prospects.isStuck(unit);
    const reachable = activities.filter(({ host }) => !host.getsFenced && canStopOn(host));
    const isHeld = prospects.noStop.has(unit);
    const stops = reachable.filter(({ host }) => !isHeld && !(stays && host === assigned));
    const demotes = reachable.filter(
      (activity) => activity.promoted && (stops.includes(activity) || prospects.does(unit, 'demote')),
    );
    const start = !stays && !isStuck && prospects.can(unit, 'start') ? assigned : undefined;
    const promotes = prospects.does(unit, 'promote');
    if (start || promotes || stops.length + demotes.length > 0) {
      courses.push({ unit, demotes, stops, start, live: prospects.movesLive(unit), promotes });
    }
  }
  return courses;
}

export function straysToStop({ strays, config }: Scene): Stray[] {
  // The parts of a bundle look like orphans, since Berth does not model what is inside one.
  return config.bundles.length > 0
    ? []
    : strays.filter(({ managed, host }) => managed && canStopOn(host) && !host.getsFenced);
}
