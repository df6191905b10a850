import type {
  Change,
  ChangeOf,
  Edit,
  Group,
  ProxmoxCluster,
  ProxmoxOptions,
  ProxmoxResource,
  ProxmoxRule,
} from '@berth/model';
import { omit, partition, pick } from 'es-toolkit';
import {
  changedParams,
  groupParams,
  optionParams,
  resourceParams,
  ruleParams,
  settingsOf,
  type HaList,
  type Params,
} from '../wire/params';
import type { Call } from './call';
import { obstaclesTo, type Obstacle } from './obstacles';
import { diffProxmox } from './proxmox-diff';
import { orderRuleEdits, type RuleCheck } from './rule-order';

const LONGEST_VALUE_SHOWN = 60;

/** One step of a draft, with the cluster before it and as it settles after it. */
interface PreviewedStep {
  before: ProxmoxCluster;
  changes: readonly Change[];
  after: ProxmoxCluster;
}

export interface Plan {
  calls: Call[];
  obstacles: Obstacle[];
}

/**
 * The calls that make a step's changes. The manager may act between any two of them, so whatever
 * holds a resource still comes before its rules change, and whatever starts or moves it comes after.
 */
export function planStep({ before, changes, after }: PreviewedStep, check: RuleCheck): Plan {
  const diff = diffProxmox(before, after);
  const [groupsKept, groupsGone] = partition(diff.groups, (edit) => edit.after !== undefined);
  const ruleEdits = orderRuleEdits(before.rules, diff.rules, check);
  // A guest that joins HA while it is off starts only once the rules are in place.
  const startLast = new Set(before.guests.filter(({ running }) => !running).map(({ id }) => id));
  if (ruleEdits.length === 0) startLast.clear();
  const resources = diff.resources.map((edit) => ({ ...edit, held: heldStill(edit, startLast) }));
  const calls = [
    ...(diff.options ? optionCalls(before.options, after.options) : []),
    ...resources.flatMap(({ before, held }) =>
      before && held ? resourceCalls({ before, after: held }) : [],
    ),
    ...groupsKept.flatMap(groupCalls),
    ...resources.flatMap(({ before, held }) => (before ? [] : resourceCalls({ after: held }))),
    ...ruleEdits.flatMap(ruleCalls),
    ...resources.flatMap(({ held, after }) => (after ? resourceCalls({ before: held, after }) : [])),
    ...resources.flatMap(({ before, after: kept }) => (before && !kept ? removal(before, after) : [])),
    ...groupsGone.flatMap(groupCalls),
    ...changes.flatMap((change) => (change.op === 'move-resource' ? moveCall(change, before) : [])),
  ];
  return { calls, obstacles: obstaclesTo(changes, diff) };
}

/** A resource with those of its new settings that can neither start nor move it. */
function heldStill(
  { before, after }: Edit<ProxmoxResource>,
  startLast: Set<string>,
): ProxmoxResource | undefined {
  if (!after) return undefined;
  if (!before)
    return startLast.has(after.id) && after.state === 'started' ? { ...after, state: 'stopped' } : after;
  return {
    ...before,
    state: after.state === 'started' ? before.state : after.state,
    failback: before.failback && after.failback,
    autoRebalance: before.autoRebalance && after.autoRebalance,
  };
}

function optionCalls(before: ProxmoxOptions, after: ProxmoxOptions): Call[] {
  const params = changedParams(optionParams(before), optionParams(after));
  const undo: Change[] = [{ op: 'set-options', options: omit(before, ['unknownKeys']) }];
  return isEmpty(params)
    ? []
    : [{ on: 'options', verb: 'update', params, undo, summary: `Change the options (${gistOf(params)})` }];
}

function groupCalls({ before, after }: Edit<Group>): Call[] {
  const { id } = (before ?? after)!;
  const undo: Change = before ? { op: 'put-group', group: before } : { op: 'delete-group', id };
  return itemCalls({ on: 'groups', id, name: `group ${id}`, undo }, { before, after }, groupParams);
}

function ruleCalls({ before, after }: Edit<ProxmoxRule>): Call[] {
  const { id } = (before ?? after)!;
  const undo: Change = before ? { op: 'put-rule', rule: before } : { op: 'delete-rule', id };
  return itemCalls({ on: 'rules', id, name: `rule ${id}`, undo }, { before, after }, ruleParams).map(
    (call) => (after ? { ...call, params: { ...pick(ruleParams(after), ['type']), ...call.params } } : call),
  );
}

function resourceCalls({ before, after }: Edit<ProxmoxResource>): Call[] {
  const { id } = after!;
  const undo: Change = before
    ? { op: 'set-resource', resource: id, settings: settingsOf(before) }
    : { op: 'delete-resource', resource: id, purge: false };
  return itemCalls({ on: 'resources', id, name: `resource ${id}`, undo }, { before, after }, resourceParams);
}

/** Its rules have let it go by now, unless it is to stay in them. */
function removal(resource: ProxmoxResource, { rules }: ProxmoxCluster): Call {
  const { id } = resource;
  const params: Params = rules.some(({ resources }) => resources.includes(id)) ? { purge: '0' } : {};
  const undo: Change[] = [{ op: 'add-resource', resource: { id, ...settingsOf(resource) } }];
  return { on: 'resources', verb: 'delete', id, params, undo, summary: `Take ${id} out of HA` };
}

function moveCall({ resource: id, node, relocate }: ChangeOf<'move-resource'>, before: ProxmoxCluster): Call {
  const from = [...before.resources, ...before.guests].find((guest) => guest.id === id)?.node;
  return {
    on: 'resources',
    verb: relocate ? 'relocate' : 'migrate',
    id,
    params: { node },
    undo: from === undefined ? [] : [{ op: 'move-resource', resource: id, node: from }],
    summary: `Move ${id} to ${node}`,
  };
}

function itemCalls<Item>(
  { on, id, name, undo }: { on: HaList; id: string; name: string; undo: Change },
  { before, after }: Edit<Item>,
  paramsOf: (item: Item) => Params,
): Call[] {
  const target = { on, id, undo: [undo] };
  if (!after) return [{ ...target, verb: 'delete', params: {}, summary: `Delete ${name}` }];
  if (!before) return [{ ...target, verb: 'create', params: paramsOf(after), summary: `Create ${name}` }];
  const params = changedParams(paramsOf(before), paramsOf(after));
  return isEmpty(params)
    ? []
    : [{ ...target, verb: 'update', params, summary: `Change ${name} (${gistOf(params)})` }];
}

function gistOf(params: Params): string {
  return Object.entries(params)
    .map(([key, value]) =>
      key === 'comment' || value.length > LONGEST_VALUE_SHOWN ? key : `${key}=${value}`,
    )
    .join(', ');
}

function isEmpty(params: Params): boolean {
  return Object.keys(params).length === 0;
}
