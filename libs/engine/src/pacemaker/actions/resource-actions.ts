import type { ActiveOrphan, ClusterState } from '../state/cluster-state';
import type { Host } from '../state/host';
import type { Activity, Resource } from '../state/resource';
import { canStopOn, type ActionFlags } from './flags';

/** All that one primitive does in a run. What is on a node that gets fenced just ends. */
export interface ResourceActions {
  resource: Resource;
  demotes: Activity[];
  stops: Activity[];
  start: Host | undefined;
  /** The stop and the start are one live migration. */
  live: boolean;
  promotes: boolean;
  reloads: boolean;
}

/** The actions of the primitives that do anything. */
export function actionsOf(state: ClusterState, flags: ActionFlags): ResourceActions[] {
  const actions: ResourceActions[] = [];
  for (const resource of state.resources) {
    const { spec, managed, activities, assigned } = resource;
    if (spec.kind !== 'primitive' || !managed || (!assigned && activities.length === 0)) continue;
    const stays = flags.stays(resource);
    const reloads = stays && resource.needsReload;
    if (stays && !reloads && activities.length === 1 && !spec.cloning?.promotable) continue;

    const isStuck = flags.isStuck(resource);
    const reachable = activities.filter(({ host }) => !host.getsFenced && canStopOn(host));
    const isHeld = flags.noStop.has(resource);
    const stops = reachable.filter(({ host }) => !isHeld && !(stays && host === assigned));
    const demotes = reachable.filter(
      (activity) => activity.promoted && (stops.includes(activity) || flags.does(resource, 'demote')),
    );
    const start = !stays && !isStuck && flags.can(resource, 'start') ? assigned : undefined;
    const promotes = flags.does(resource, 'promote');
    if (start || promotes || reloads || stops.length + demotes.length > 0) {
      actions.push({ resource, demotes, stops, start, live: flags.movesLive(resource), promotes, reloads });
    }
  }
  return actions;
}

export function orphansToStop({ orphans, config }: ClusterState): ActiveOrphan[] {
  // The parts of a bundle look like orphans, since Berth does not model what is inside one.
  return config.bundles.length > 0
    ? []
    : orphans.filter(({ managed, host }) => managed && canStopOn(host) && !host.getsFenced);
}
