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
import type { Run } from '../scheduler';
import { forEachScore } from '../scoring/locations';
import { isGranted } from '../scoring/score-nodes';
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

/** A finite score is only a wish, so only mandatory rules can be broken. */
export function ruleStatesOf(run: Run): RuleState[] {
  const breaches = breachesOf(run);
  return run.cluster.rules.map((rule): RuleState => {
    const { id } = rule;
    if (!rule.enabled) return { id, state: 'disabled' };
    const cause = run.config.dropped.get(rule);
    if (cause) return { id, state: 'dropped', message: cause };
    const found = breaches.get(id);
    return found ? { id, state: 'broken', message: `${listOf([...found])}.` } : { id, state: 'holding' };
  });
}

function breachesOf(run: Run): Map<string, Set<string>> {
  const breaches = new Map<string, Set<string>>();
  const add = (rule: string | undefined, breach: string | undefined): void => {
    if (rule !== undefined && breach)
      breaches.set(rule, (breaches.get(rule) ?? new Set<string>()).add(breach));
  };
  const { locations, colocations, orders, tickets } = run.config;
  for (const location of locations) {
    const { target, rule } = location;
    forEachScore(run, location, (host, score, role) => {
      if (Math.abs(score) < INFINITY) return;
      const hosts = hostsOf(run, target, role === 'Promoted' ? role : undefined);
      const isPinned = score > 0 && !rule.clauses && (target.kind !== 'clone' || role === 'Promoted');
      const isBroken =
        score < 0 ? hosts.includes(host) : isPinned && hosts.length > 0 && !hosts.includes(host);
      if (isBroken) add(rule.id, `${target.name} is on ${(score < 0 ? host : hosts[0]!).name}`);
    });
  }
  for (const colocation of colocations) add(colocation.rule, colocationBreach(run, colocation));
  for (const order of orders) add(order.rule, orderBreach(run, order));
  for (const constraint of tickets.filter((one) => !isGranted(run, one))) {
    const isActive = hostsOf(run, constraint.target, constraint.role).length > 0;
    if (isActive) add(constraint.rule.id, `${constraint.target.name} is active without the ticket`);
  }
  return breaches;
}

function hostsOf(run: Run, spec: ResourceSpec, role: Role | undefined): Host[] {
  return run
    .resource(spec)
    .primitives.flatMap(({ activities }) => activities)
    .filter(({ promoted }) => (role === 'Promoted' ? promoted : role !== 'Unpromoted' || !promoted))
    .map(({ host }) => host);
}

function colocationBreach(
  run: Run,
  { dependent, dependentRole, primary, primaryRole, score, attribute }: Colocation,
): string | undefined {
  if (Math.abs(score) < INFINITY) return undefined;
  const sites = run.sitesBy(attribute);
  const taken = hostsOf(run, primary, primaryRole).map(({ index }) => sites[index]);
  const astray = hostsOf(run, dependent, dependentRole).find(
    ({ index }) => taken.includes(sites[index]) === score < 0,
  );
  return astray && `${dependent.name} is on ${astray.name} ${score < 0 ? 'with' : 'without'} ${primary.name}`;
}

function orderBreach(run: Run, order: Order): string | undefined {
  const { firsts, firstAction, second, secondAction, needed = 1 } = order;
  if (!order.mandatory || !order.symmetrical) return undefined;
  if ([firstAction, secondAction].some((action) => action === 'stop' || action === 'demote'))
    return undefined;
  const has = (spec: ResourceSpec, action: string): boolean =>
    hostsOf(run, spec, action === 'promote' ? 'Promoted' : undefined).length > 0;
  const isBroken =
    has(second, secondAction) && firsts.filter((first) => has(first, firstAction)).length < needed;
  return isBroken
    ? `${second.name} is active without ${listOf([...new Set(firsts.map(({ name }) => name))])}`
    : undefined;
}
