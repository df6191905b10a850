import { INFINITY, Refusal, type ResourceSet, type Role, type ScoredColocation } from '@berth/model';
import { specificRole, type Blueprint, type Link } from './blueprint';
import { Dropped, type Catalog } from './catalog';

const MOST_PAIRS = 250_000;

interface Side {
  members: Blueprint[];
  role: Role | undefined;
}

export function compileColocation(rule: ScoredColocation, catalog: Catalog): Link[] {
  const links: Link[] = [];
  const sets = rule.sets ?? setsOfTags(rule, catalog);
  const attribute = sets || rule.nodeAttribute === '#uname' ? undefined : rule.nodeAttribute;
  const join = (followers: Side, leaders: Side, score: number): void => {
    requireFewPairs(rule.id, links.length + followers.members.length * leaders.members.length);
    const [followerRole, leaderRole] = [specificRole(followers.role), specificRole(leaders.role)];
    for (const follower of score === 0 ? [] : followers.members) {
      const influence = rule.influence ?? follower.traits.critical;
      for (const leader of leaders.members) {
        links.push({
          rule: rule.id,
          follower,
          leader,
          score,
          followerRole,
          leaderRole,
          attribute,
          influence,
        });
      }
    }
  };
  if (!sets) {
    const side = (id: string, role?: Role): Side => ({ members: catalog.expand([id]), role });
    join(side(rule.resource!, rule.role), side(rule.with!, rule.withRole), rule.score);
    return links;
  }

  let earlier: Side | undefined;
  for (const { resources, role, sequential = true, ordering, score = rule.score } of sets) {
    const members = catalog.expand(resources);
    const part = (from: number, to?: number): Side => ({ members: members.slice(from, to), role });
    for (let i = 1; sequential && i < members.length; i++) {
      if (score < 0) join(part(i, i + 1), part(0, i), score);
      else if (ordering === 'listed') join(part(i - 1, i), part(i, i + 1), score);
      else join(part(i, i + 1), part(i - 1, i), score);
    }
    if (earlier) join(earlier, part(sequential ? -1 : 0), rule.score);
    earlier = part(0, sequential ? 1 : undefined);
  }
  return links;
}

function setsOfTags(rule: ScoredColocation, catalog: Catalog): ResourceSet[] | undefined {
  const [followers, leaders] = [catalog.listed(rule.resource!), catalog.listed(rule.with!)];
  if (followers && leaders) throw new Dropped('It has a tag or a template on both sides.');
  if (!followers && !leaders) return undefined;
  return [
    { resources: [rule.resource!], role: rule.role, sequential: false },
    { resources: [rule.with!], role: rule.withRole, sequential: false },
  ];
}

export function requireFewPairs(rule: string, count: number): void {
  if (count > MOST_PAIRS)
    throw new Refusal('past-limit', `${rule} joins more than ${MOST_PAIRS} pairs of resources.`);
}

/** The link that holds a member to the one before it, or a resource to its container. */
export function implicitLink(follower: Blueprint, leader: Blueprint): Link {
  const unset = { rule: undefined, followerRole: undefined, leaderRole: undefined, attribute: undefined };
  return { ...unset, follower, leader, score: INFINITY, influence: follower.traits.critical };
}
