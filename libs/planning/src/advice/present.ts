import type { Simulation } from '@berth/engine';
import { isManualMove, listOf, ruleMembers, type Hazard, type Rule } from '@berth/model';
import { withShare } from '../context';
import { deleteRule, ruleNamed, rulesOf } from '../edits';
import { concessions } from '../feasibility/concessions';
import { roomiestMoves } from '../guests/moves';
import { nodesIn } from '../nodes';
import type { Instruction } from '../plan';
import { bestPlanOf, rescueAfter } from '../rescue/rescue';
import { brokenRuleIds, causesOf, curesOf, rulesBehind, troublesOf } from '../troubles';
import { alternatives, type Check } from './observation';

// Checks of what is happening in the cluster right now.

const HAZARD_TITLES: Record<Hazard['code'], string> = {
  'ha-disarmed': 'HA is disarmed',
  'manager-stopped': 'The HA manager is silent',
  'local-manager-stopped': 'A local manager is stopped',
  'ceph-stalls': 'Ceph stalls',
  'maintenance-mode': 'The whole cluster is in maintenance mode',
  'no-promoted-instance': 'No instance is promoted',
};

export const hazards: Check = ({ outcome }) =>
  outcome.hazards.map(({ code, message, resources }) => ({
    code: 'hazard',
    title: HAZARD_TITLES[code],
    message,
    resources,
  }));

export const presentErrors: Check = ({ outcome }) => {
  const reported = new Set(outcome.hazards.flatMap(({ resources = [] }) => resources));
  const errors = outcome.troubles.filter(({ kind, resource }) => kind === 'error' && !reported.has(resource));
  if (errors.length === 0) return [];
  const resources = errors.map(({ resource }) => resource);
  const title = `${listOf(resources, 3)} ${resources.length === 1 ? 'is' : 'are'} in error`;
  const message = `${causesOf(errors)} The manager leaves a resource in error alone until someone repairs it.`;
  return [{ code: 'in-error', title, message: message.trim(), resources, cures: curesOf(errors) }];
};

export const presentTroubles: Check = ({ simulation, outcome }) => {
  const troubles = troublesOf(simulation);
  if (troubles.length === 0) return [];
  const resources = troubles.map(({ resource }) => resource);
  const rules = rulesBehind(troubles);
  return [
    {
      code: 'in-trouble',
      title: `No node takes ${listOf(resources, 3)}`,
      message: causesOf(troubles),
      cures: curesOf(troubles),
      rules,
      resources,
      *proposals(context) {
        yield bestPlanOf(rescueAfter({ next: simulation, outcome }, withShare(context, 1 / 2)));
        const nodes = nodesIn(simulation.cluster, 'online');
        for (const id of rules) yield* alternatives(concessions(simulation, id, nodes, resources));
      },
      isCured: ({ end }) => troublesOf(end).length < troubles.length,
    },
  ];
};

export const brokenRules: Check = ({ simulation }) => {
  return simulation
    .ruleStates()
    .filter(({ state }) => state === 'broken')
    .map(({ id, message = '' }) => {
      const rule = ruleNamed(simulation.cluster, id);
      return {
        code: 'broken-rule',
        title: `${id} is broken right now`,
        message,
        rules: [id],
        resources: rule && ruleMembers(rule),
        proposals: () => (rule ? movesOfMembers(simulation, rule) : []),
        isCured: ({ end }) => !brokenRuleIds(end).includes(id),
      };
    });
};

function* movesOfMembers(simulation: Simulation, rule: Rule): Generator<Instruction[]> {
  const placement = simulation.placement();
  for (const resource of ruleMembers(rule).filter((id) => placement[id]?.state === 'running')) {
    yield* alternatives(roomiestMoves(simulation, resource));
  }
}

export const unsupportedUses: Check = ({ outcome }) =>
  outcome.unsupported.map(({ message, rules, resources, fix }) => ({
    code: 'unsupported',
    title: 'The manager may decide otherwise than Berth',
    message,
    rules,
    resources,
    proposals: () => (fix ? [[{ text: 'Say the same in a way that Berth models.', changes: fix }]] : []),
  }));

export const manualMoves: Check = ({ simulation }) =>
  rulesOf(simulation.cluster).flatMap((rule) => {
    if (rule.type !== 'scored-location' || !rule.enabled || !isManualMove(rule)) return [];
    const resources = ruleMembers(rule);
    const effect = rule.id.startsWith('cli-prefer') ? 'holds it to' : 'bans it from';
    return {
      code: 'manual-move',
      title: `A manual move of ${listOf(resources)} left ${rule.id} behind`,
      message: `It ${effect} ${rule.node ?? 'a node'} until someone clears it, or its lifetime ends.`,
      rules: [rule.id],
      resources,
      proposals: () => [[deleteRule(rule.id)]],
    };
  });
