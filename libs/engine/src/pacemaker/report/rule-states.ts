import {
  INFINITY,
  listOf,
  pacemakerRuleMembers,
  type Conflict,
  type Role,
  type RuleState,
} from '@berth/model';
import type { Config } from '../config/config';
import type { Colocation, Order, ResourceSpec } from '../config/spec';
import { forEachScore } from '../scoring/locations';
import { isGranted } from '../scoring/score-nodes';
import type { ClusterState } from '../state/cluster-state';
import type { Host } from '../state/host';

export function conflictsOf({ dropped }: Config): Conflict[] {
  return Array.from(dropped, ([rule, message]) => ({
    code: 'invalid',
    rules: [rule.id],
    resources: pacemakerRuleMembers(rule),
    message,
    fix: `Correct ${rule.id}, or delete it.`,
  }));
}

/** A finite score is only a preference, so only mandatory rules can be broken. */
export function ruleStatesOf(state: ClusterState): RuleState[] {
  const breaches = breachesOf(state);
  return state.cluster.rules.map((rule): RuleState => {
    const { id } = rule;
    if (!rule.enabled) return { id, state: 'disabled' };
    const cause = state.config.dropped.get(rule);
    if (cause) return { id, state: 'dropped', message: cause };
    const found = breaches.get(id);
    return found ? { id, state: 'broken', message: `${listOf([...found])}.` } : { id, state: 'holding' };
  });
}

function breachesOf(state: ClusterState): Map<string, Set<string>> {
  const breaches = new Map<string, Set<string>>();
  const add = (rule: string | undefined, breach: string | undefined): void => {
    if (rule !== undefined && breach)
      breaches.set(rule, (breaches.get(rule) ?? new Set<string>()).add(breach));
  };
  const { locationsByRule, colocations, orders, tickets } = state.config;
  for (const location of locationsByRule.flat()) {
    const { target, rule } = location;
    forEachScore(state, location, (host, score, role) => {
      if (Math.abs(score) < INFINITY) return;
      const hosts = hostsOf(state, target, role === 'Promoted' ? role : undefined);
      const isPinned = score > 0 && !rule.clauses && (target.kind !== 'clone' || role === 'Promoted');
      const isBroken =
        score < 0 ? hosts.includes(host) : isPinned && hosts.length > 0 && !hosts.includes(host);
      if (isBroken) add(rule.id, `${target.name} is on ${(score < 0 ? host : hosts[0]!).name}`);
    });
  }
  for (const colocation of colocations) add(colocation.rule, colocationBreach(state, colocation));
  for (const order of orders) add(order.rule, orderBreach(state, order));
  for (const constraint of tickets.filter((one) => !isGranted(state, one))) {
    const isActive = hostsOf(state, constraint.target, constraint.role).length > 0;
    if (isActive) add(constraint.rule.id, `${constraint.target.name} is active without the ticket`);
  }
  return breaches;
}

function hostsOf(state: ClusterState, spec: ResourceSpec, role: Role | undefined): Host[] {
  return state
    .resource(spec)
    .primitives.flatMap(({ activities }) => activities)
    .filter(({ promoted }) => (role === 'Promoted' ? promoted : role !== 'Unpromoted' || !promoted))
    .map(({ host }) => host);
}

function colocationBreach(
  state: ClusterState,
  { dependent, dependentRole, primary, primaryRole, score, attribute }: Colocation,
): string | undefined {
  if (Math.abs(score) < INFINITY) return undefined;
  const sites = state.sitesBy(attribute);
  const taken = hostsOf(state, primary, primaryRole).map(({ index }) => sites[index]);
  const astray = hostsOf(state, dependent, dependentRole).find(
    ({ index }) => taken.includes(sites[index]) === score < 0,
  );
  return astray && `${dependent.name} is on ${astray.name} ${score < 0 ? 'with' : 'without'} ${primary.name}`;
}

function orderBreach(state: ClusterState, order: Order): string | undefined {
  const { firsts, firstAction, second, secondAction, needed = 1 } = order;
  if (!order.mandatory || !order.symmetrical) return undefined;
  if ([firstAction, secondAction].some((action) => action === 'stop' || action === 'demote'))
    return undefined;
  const has = (spec: ResourceSpec, action: string): boolean =>
    hostsOf(state, spec, action === 'promote' ? 'Promoted' : undefined).length > 0;
  const isBroken =
    has(second, secondAction) && firsts.filter((first) => has(first, firstAction)).length < needed;
  return isBroken
    ? `${second.name} is active without ${listOf([...new Set(firsts.map(({ name }) => name))])}`
    : undefined;
}
