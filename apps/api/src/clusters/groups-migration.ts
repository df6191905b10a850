import type { Simulation } from '@berth/engine';
import {
  groupRuleId,
  groupRules,
  isSuspended,
  Refusal,
  withGroupsAsRules,
  type GroupsMigration,
  type Move,
} from '@berth/model';
import { differenceBy } from 'es-toolkit';

/** What migrating the groups would store, and the proof that it moves nothing. */
export function describeMigration(simulation: Simulation): Omit<GroupsMigration, 'revision'> {
  const { cluster } = simulation;
  if (cluster.manager !== 'proxmox')
    throw new Refusal('wrong-manager', 'Only a Proxmox cluster has legacy groups.');
  const rules = new Map(groupRules(cluster).map((rule) => [rule.id, rule]));
  const migrated = withGroupsAsRules(cluster).resources;
  return {
    groups: cluster.groups.map((group) => ({ group, rule: rules.get(groupRuleId(group.id)) ?? null })),
    failbacks: cluster.resources
      .map(({ id, failback }, i) => ({ resource: id, before: failback, after: migrated[i]!.failback }))
      .filter(({ before, after }) => before !== after),
    disabledRules: cluster.rules
      .filter((rule) => rule.enabled && isSuspended(rule, cluster))
      .map(({ id }) => id),
    ...tryMigration(simulation),
  };
}

function tryMigration(simulation: Simulation): Pick<GroupsMigration, 'moves' | 'objection'> {
  const now = new Date();
  try {
    const { moves } = simulation.step([{ op: 'migrate-groups' }], { now }).outcome;
    const pending = simulation.step([], { now }).outcome.moves;
    return { moves: differenceBy(moves, pending, ({ resource, to }: Move) => `${resource} ${to}`) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { moves: [], objection: { code: error.code, message: error.message } };
  }
}
