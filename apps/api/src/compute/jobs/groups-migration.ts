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
import { afterDraft, type Draft, type Start } from './start';

/** What migrating the groups would store, and the proof that it moves nothing. */
export function groupsMigration(start: Start, draft: Draft): GroupsMigration {
  const simulation = afterDraft(start, draft);
  const { cluster } = simulation;
  if (cluster.manager !== 'proxmox')
    throw new Refusal('wrong-manager', 'Only a Proxmox cluster has legacy groups.');
  const rules = new Map(groupRules(cluster).map((rule) => [rule.id, rule]));
  const migrated = withGroupsAsRules(cluster).resources;
  return {
    revision: start.revision,
    groups: cluster.groups.map((group) => ({ group, rule: rules.get(groupRuleId(group.id)) ?? null })),
    failbacks: cluster.resources
      .map(({ id, failback }, i) => ({ resource: id, before: failback, after: migrated[i]!.failback }))
      .filter(({ before, after }) => before !== after),
    disabledRules: cluster.rules
      .filter((rule) => rule.enabled && isSuspended(rule, cluster))
      .map(({ id }) => id),
    ...tryMigration(simulation, start.now),
  };
}

function tryMigration(simulation: Simulation, now: Date): Pick<GroupsMigration, 'moves' | 'objection'> {
  try {
    const { moves } = simulation.step([{ op: 'migrate-groups' }], { now }).outcome;
    const pending = simulation.step([], { now }).outcome.moves;
    return { moves: differenceBy(moves, pending, ({ resource, to }: Move) => `${resource} ${to}`) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { moves: [], objection: { code: error.code, message: error.message } };
  }
}
