import { compareText } from '@berth/model';
import type { Blueprint, Link } from './blueprint';

const KIND_RANK = { clone: 0, group: 1, primitive: 2 };

const SIDES = [
  { own: 'ownLeaders', effective: 'leaders', far: 'leader', end: 0 },
  { own: 'ownFollowers', effective: 'followers', far: 'follower', end: -1 },
] as const;
type Side = (typeof SIDES)[number];

/** Gives every resource its leaders and followers, in the order in which Pacemaker goes through them. */
export function fileLinks(blueprints: Blueprint[], links: Link[]): void {
  for (const link of links) {
    if (link.follower === link.leader) continue;
    link.follower.ownLeaders.push(link);
    link.leader.ownFollowers.push(link);
  }
  for (const side of SIDES) {
    for (const blueprint of blueprints) sortLinks(blueprint[side.own], side.far);
    for (const blueprint of blueprints) {
      if (blueprint.parent || blueprint.kind === 'group')
        blueprint[side.effective] = effectiveLinks(blueprint, side);
    }
  }
}

/** Of two links to one resource, the one added later comes first. */
export function sortLinks(links: Link[], far: Side['far']): Link[] {
  return links.length < 2 ? links : links.reverse().sort((a, b) => compareEnds(a[far], b[far]));
}

function compareEnds(a: Blueprint, b: Blueprint): number {
  const isPromotable = ({ kind, cloning }: Blueprint): number =>
    Number(kind === 'clone' && cloning!.promotable);
  return (
    b.traits.priority - a.traits.priority ||
    KIND_RANK[a.kind] - KIND_RANK[b.kind] ||
    isPromotable(b) - isPromotable(a) ||
    compareText(a.id, b.id)
  );
}

function effectiveLinks(blueprint: Blueprint, { own, far, end }: Side): Link[] {
  const { parent } = blueprint;
  if (parent?.kind === 'group' && parent.children.at(end) !== blueprint) return blueprint[own];

  let links = blueprint[own];
  const add = (more: Link[]): void => {
    if (more.length > 0) links = sortLinks([...links.toReversed(), ...more], far);
  };
  for (let holder = parent; holder; holder = holder.parent) {
    const inherited = holder[own];
    // Pacemaker adds the first link of a list n times, unless it has nothing to add the list to.
    if (links.length > 0) add(inherited.map(() => inherited[0]!));
    else links = inherited;
  }
  const group = blueprint.kind === 'group' ? blueprint : parent;
  if (group?.kind === 'group' && group.traits.colocated) {
    const others = group.children.filter((member) => member !== blueprint);
    add(others.flatMap((member) => member[own].filter(({ rule }) => rule !== undefined)));
  }
  return links;
}
