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
import { omit, pickBy, uniqBy } from 'es-toolkit';
import { isBefore } from '../read/release';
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
import type { Call } from './action';

const LONGEST_VALUE_SHOWN = 60;

export function optionCalls(before: ProxmoxOptions, after: ProxmoxOptions): Call[] {
  const params = changedParams(optionParams(before), optionParams(after));
  if (isEmpty(params)) return [];
  const options = pickBy(omit(before, ['unknownKeys']), (value, key) => value !== after[key]);
  const summary = `Change the options (${gistOf(params)})`;
  return [{ on: 'options', verb: 'update', params, undo: [{ op: 'set-options', options }], summary }];
}

export function groupCalls({ before, after }: Edit<Group>): Call[] {
  const { id } = (before ?? after)!;
  const undo: Change = before ? { op: 'put-group', group: before } : { op: 'delete-group', id };
  return itemCalls({ on: 'groups', id, name: `group ${id}`, undo }, { before, after }, groupParams);
}

/** Some releases fail on an edit that does not repeat the members, and all on a member that is not in HA. */
export function ruleCalls({ before, after }: Edit<ProxmoxRule>, managed: ReadonlySet<string>): Call[] {
  const { id } = (before ?? after)!;
  const undo: Change = before ? { op: 'put-rule', rule: before } : { op: 'delete-rule', id };
  const calls = itemCalls({ on: 'rules', id, name: `rule ${id}`, undo }, { before, after }, ruleParams);
  if (!before || !after) return calls;
  const { type, resources } = ruleParams(after);
  const repeatsMembers = after.resources.every((member) => managed.has(member));
  const repeated = { type: type!, ...(repeatsMembers && { resources: resources! }) };
  return calls.map((call) => ({ ...call, params: { ...repeated, ...call.params } }));
}

/** A resource in error takes an edit only together with the request to be disabled. */
export function resourceCalls(before: ProxmoxResource | undefined, after: ProxmoxResource): Call[] {
  const { id, state } = after;
  const isInError = before?.status?.phase === 'error';
  const undo: Change = before
    ? { op: 'set-resource', resource: id, settings: settingsOf(before) }
    : { op: 'delete-resource', resource: id, purge: false };
  const target = { on: 'resources', id, name: `resource ${id}`, undo } as const;
  return itemCalls(target, { before, after }, resourceParams).map((call) =>
    isInError ? { ...call, params: { ...call.params, state } } : call,
  );
}

/** Its rules have let it go by now, unless it is to stay in them. Older releases never purge. */
export function removalCall(resource: ProxmoxResource, { rules, options }: ProxmoxCluster): Call {
  const { id } = resource;
  const wouldPurge = !isBefore(options.release, '5.0.7') && rules.some((rule) => rule.resources.includes(id));
  const params: Params = wouldPurge ? { purge: '0' } : {};
  const undo: Change[] = [{ op: 'add-resource', resource: { id, ...settingsOf(resource) } }];
  return { on: 'resources', verb: 'delete', id, params, undo, summary: `Take ${id} out of HA` };
}

export function moveCall(
  { resource: id, node, relocate }: ChangeOf<'move-resource'>,
  before: ProxmoxCluster,
): Call {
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

/** The changes that undo the applied calls. A move is undone only once the resource has left. */
export function undoChanges(applied: readonly Call[], now: ProxmoxCluster): Change[] {
  const undo = applied.flatMap((call) => call.undo);
  const moves = uniqBy(
    undo.filter((change) => change.op === 'move-resource'),
    ({ resource }) => resource,
  ).filter(({ resource, node }) => now.resources.some(({ id, node: at }) => id === resource && at !== node));
  return [...undo.filter(({ op }) => op !== 'move-resource').reverse(), ...moves];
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
