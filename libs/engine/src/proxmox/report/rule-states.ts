import { groupRules, isSuspended, listOf, type ProxmoxRule, type RuleState } from '@berth/model';
import type { Board } from '../board';
import type { Service } from '../service';

/** The stored rules, then those that groups act as. */
export function ruleStatesOf(board: Board): RuleState[] {
  const { cluster, constraints } = board;
  const dropped = new Map(
    constraints.conflicts.flatMap(({ rules, message }) => rules.map((id) => [id, message])),
  );
  const inForce = (rule: ProxmoxRule): RuleState => {
    const { id } = rule;
    if (dropped.has(id)) return { id, state: 'dropped', message: dropped.get(id) };
    const message = breach(board, rule);
    return message ? { id, state: 'broken', message } : { id, state: 'holding' };
  };
  const stored = cluster.rules.map((rule): RuleState => {
    if (!rule.enabled) return { id: rule.id, state: 'disabled' };
    if (!isSuspended(rule, cluster)) return inForce(rule);
    return { id: rule.id, state: 'suspended', message: 'use-location-rules is off.' };
  });
  return [...stored, ...groupRules(cluster).map(inForce)];
}

/** How the running members go against the rule, if they do. */
function breach({ roster, services }: Board, rule: ProxmoxRule): string | undefined {
  const running = roster
    .indexesOf(rule.resources)
    .map((index) => services[index]!)
    .filter(({ upOn, phase }) => upOn && phase !== 'ignored');
  const where = (members: Service[]): string =>
    listOf(members.map(({ id, host }) => `${id} is on ${host.name}`));

  if (rule.type === 'location') {
    const avoids = rule.affinity === 'negative';
    const astray = running.filter(({ host }) => Object.hasOwn(rule.nodes, host.name) === avoids);
    return astray.length > 0 ? `${where(astray)}.` : undefined;
  }
  const hosts = new Set(running.map(({ host }) => host));
  if (rule.affinity === 'together') return hosts.size > 1 ? `${where(running)}.` : undefined;
  if (hosts.size === running.length) return undefined;
  return `${where(running.filter((one) => running.some((other) => other !== one && other.host === one.host)))}.`;
}
