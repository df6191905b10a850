import { compareText, type PacemakerResource, type Place, type Placement } from '@berth/model';
import type { ResourceSpec } from '../config/spec';
import type { Scheduler } from '../scheduler';
import type { ClusterState } from '../state/cluster-state';
import type { Resource } from '../state/resource';

/** Where everything was active when the run began. */
export function placementOf(scheduler: Scheduler): Placement {
  const placement: Placement = {};
  const { cluster, config, hosts } = scheduler;
  // Thousands of settled resources share these.
  const running = hosts.map(({ name }): Place => ({ nodes: [name], state: 'running' }));
  const settledPlace = (spec: ResourceSpec): Place => {
    const host = scheduler.settledHost(spec);
    if (!spec.options.managed) return { nodes: host ? [host.name] : [], state: 'ignored' };
    return host ? running[host.index]! : { nodes: [], state: 'stopped' };
  };
  cluster.resources.forEach((resource, position) => {
    const { id, kind } = resource;
    const spec = config.catalog.byPosition[position];
    if (kind === 'bundle') placement[id] = placeOfBundle(scheduler, resource);
    if (kind !== 'primitive') return;
    placement[id] =
      spec && !scheduler.includes(spec) ? settledPlace(spec) : placeOf(scheduler, scheduler.copiesOf(id));
  });
  for (const { id, position, host, promoted } of scheduler.orphans) {
    const place = position === undefined ? undefined : placement[id];
    if (place) place.nodes = sorted([...place.nodes, host.name]);
    if (place?.promoted && promoted) place.promoted = sorted([...place.promoted, host.name]);
  }
  return placement;
}

function placeOf(scheduler: Scheduler, copies: Resource[]): Place {
  const activities =
    copies.length === 1 ? copies[0]!.activities : copies.flatMap((resource) => resource.activities);
  const place: Place = {
    nodes: sorted(activities.map(({ host }) => host.name)),
    state: stateOf(scheduler, copies),
  };
  if (copies[0]?.spec.cloning?.promotable) {
    place.promoted = sorted(activities.filter(({ promoted }) => promoted).map(({ host }) => host.name));
  }
  return place;
}

/** The state of a primitive, from all its instances. One that the next run starts is not stranded. */
export function stateOf(scheduler: Scheduler, copies: Resource[]): Place['state'] {
  const [first] = copies;
  if (!first) return 'ignored';
  if (
    copies.some(
      (resource) => resource.isActive && (resource.block || resource.failed || scheduler.isStuck(resource)),
    )
  )
    return 'error';
  if (!first.spec.options.managed) return 'ignored';
  if (copies.some(({ isActive }) => isActive)) return 'running';
  return isWanted(scheduler, first) && !copies.some((resource) => scheduler.can(resource, 'start'))
    ? 'stranded'
    : 'stopped';
}

/** Whether the administrator asks for it to run. A group runs only up to its first stopped member. */
export function isWanted({ properties }: ClusterState, resource: Resource): boolean {
  const { parent, spec } = resource;
  const members = parent?.spec.kind === 'group' && spec.options.colocated ? parent.children : [resource];
  const isStopped = (member: Resource): boolean => member.spec.options.targetRole === 'Stopped';
  const firstStopped = members.findIndex(isStopped);
  return (
    !properties.stopAll &&
    spec.cloning?.max !== 0 &&
    (firstStopped < 0 || firstStopped > members.indexOf(resource))
  );
}

function placeOfBundle({ orphans }: Scheduler, { id }: PacemakerResource): Place {
  const isContainer = (orphan: string): boolean =>
    orphan.startsWith(id) && /^-(docker|podman|rkt)-\d+$/.test(orphan.slice(id.length));
  const nodes = sorted(orphans.filter((orphan) => isContainer(orphan.id)).map(({ host }) => host.name));
  return { nodes, state: 'ignored' };
}

function sorted(names: string[]): string[] {
  return names.length < 2 ? names : names.sort(compareText);
}
