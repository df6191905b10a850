import { compareText, type PacemakerResource, type Place, type Placement } from '@berth/model';
import type { Survey } from '../run';
import type { Unit } from '../state/unit';

/** Where everything was active when the run began. */
export function placementOf(survey: Survey): Placement {
  const placement: Placement = {};
  for (const resource of survey.cluster.resources) {
    if (resource.kind === 'primitive') placement[resource.id] = placeOf(survey, survey.copiesOf(resource.id));
    if (resource.kind === 'bundle') placement[resource.id] = placeOfBundle(survey, resource);
  }
  for (const { id, position, host, promoted } of survey.strays) {
    const place = position === undefined ? undefined : placement[id];
    if (place) place.nodes = sorted([...place.nodes, host.name]);
    if (place?.promoted && promoted) place.promoted = sorted([...place.promoted, host.name]);
  }
  return placement;
}

function placeOf(survey: Survey, copies: Unit[]): Place {
  const activities = copies.length === 1 ? copies[0]!.activities : copies.flatMap((unit) => unit.activities);
  const place: Place = {
    nodes: sorted(activities.map(({ host }) => host.name)),
    state: stateOf(survey, copies),
  };
  if (copies[0]?.blueprint.cloning?.promotable) {
    place.promoted = sorted(activities.filter(({ promoted }) => promoted).map(({ host }) => host.name));
  }
  return place;
}

/** The state of a primitive, from all its instances. One that the next run starts is not stranded. */
export function stateOf(survey: Survey, copies: Unit[]): Place['state'] {
  const [first] = copies;
  if (!first) return 'ignored';
  if (copies.some((unit) => unit.isActive && (unit.block || unit.failed || survey.isStuck(unit))))
    return 'error';
  if (!first.blueprint.traits.managed) return 'ignored';
  if (copies.some(({ isActive }) => isActive)) return 'running';
  return isWanted(survey, first) && !copies.some((unit) => survey.prospects.can(unit, 'start'))
    ? 'stranded'
    : 'stopped';
}

/** Whether the administrator asks for it to run. A group runs only up to its first stopped member. */
export function isWanted({ policy }: Survey, unit: Unit): boolean {
  const { parent, blueprint } = unit;
  const members = parent?.blueprint.kind === 'group' && blueprint.traits.colocated ? parent.children : [unit];
  const isStopped = (member: Unit): boolean => member.blueprint.traits.targetRole === 'Stopped';
  const firstStopped = members.findIndex(isStopped);
  return (
    !policy.stopAll &&
    blueprint.cloning?.max !== 0 &&
    (firstStopped < 0 || firstStopped > members.indexOf(unit))
  );
}

function placeOfBundle({ strays }: Survey, { id }: PacemakerResource): Place {
  const isContainer = (stray: string): boolean =>
    stray.startsWith(id) && /^-(docker|podman|rkt)-\d+$/.test(stray.slice(id.length));
  const nodes = sorted(strays.filter((stray) => isContainer(stray.id)).map(({ host }) => host.name));
  return { nodes, state: 'ignored' };
}

function sorted(names: string[]): string[] {
  return names.length < 2 ? names : names.sort(compareText);
}
