import {
  isSameAgent,
  MASK,
  maskValues,
  newPacemakerResourceSchema,
  pacemakerResourceSettingsSchema,
  pacemakerResourceState,
  parseDuration,
  Refusal,
  type Operation,
  type PacemakerResource,
  type RequestedState,
  type Values,
} from '@berth/model';
import { mapValues, omit } from 'es-toolkit';
import { narrow } from '../../settings';
import { entry } from '../entry';
import { withoutOverrides } from './blocks';
import type { Draft } from './draft';
import { requireAmounts, requireReadable } from './values';

const HOLDS: Record<string, string[] | undefined> = { group: ['primitive'], clone: ['primitive', 'group'] };

const OPERATION_SETTINGS = [
  'timeout',
  'role',
  'on-fail',
  'enabled',
  'record-pending',
  'start-delay',
  'interval-origin',
  'description',
];

export function addResource(draft: Draft, input: unknown): void {
  const { id, kind, template, ...settings } = narrow(newPacemakerResourceSchema, input, 'Pacemaker');
  draft.requireFreeId(id);
  if (template !== undefined && (kind !== 'primitive' || draft.resources.get(template).kind !== 'template')) {
    throw invalid(`Only a primitive can use a template, and ${template} must be one.`);
  }
  if (!HOLDS[kind] && !settings.agent && template === undefined)
    throw invalid(`${id} needs an agent or a template.`);
  const blank = { meta: {}, parameters: {}, utilization: {}, operations: [], history: [] };
  draft.resources.add({ id, kind, state: 'started', ...(template && { template }), ...blank });
  setResource(draft, id, settings);
}

export function setResource(draft: Draft, id: string, input: unknown): void {
  const settings = narrow(pacemakerResourceSettingsSchema, input, 'Pacemaker');
  const { state, comment, parent, agent, parameters, utilization, operations } = settings;
  let resource = draft.resources.get(id);
  const takesAgent = resource.kind === 'template' || (resource.kind === 'primitive' && !resource.template);
  if (agent && !takesAgent) throw invalid(`${id} has no agent of its own.`);
  if (agent && (agent.class === 'ocf') !== (agent.provider !== undefined))
    throw invalid('An ocf agent has a provider, and no other has.');
  if (HOLDS[resource.kind] && (operations?.length || Object.keys(utilization ?? {}).length > 0)) {
    throw invalid(`A ${resource.kind} has no operations or utilization. Give them to its members.`);
  }
  requireAmounts(utilization);
  requireReadable('meta', resource.meta, settings.meta);
  requireReadable('clone', resource.meta, settings.meta);

  const meta = state ? withState(settings.meta ?? resource.meta, state) : settings.meta;
  if (meta) resource = { ...withValues(resource, 'meta', meta), state: pacemakerResourceState(meta) };
  if (utilization) resource = withValues(resource, 'utilization', utilization);
  if (parameters) resource = withParameters(draft, resource, parameters);
  if (operations)
    resource = { ...resource, operations: operations.map((op) => checkedOperation(resource, op)) };
  if (agent && !isSameAgent(agent, resource.agent)) {
    const history = resource.history.map((record) => ({ agent: resource.agent, ...record }));
    resource = { ...resource, agent, history };
  }
  if (comment !== undefined) resource = comment ? { ...resource, comment } : omit(resource, ['comment']);
  if (parent !== undefined && parent !== (resource.parent ?? null))
    resource = withParent(draft, resource, parent);
  draft.resources.put(resource);
}

function invalid(message: string): Refusal {
  return new Refusal('invalid-resource', message);
}

/** Pacemaker has no "disabled" beyond stopped. */
function withState(meta: Values, state: RequestedState): Values {
  if (state === 'ignored') return { ...meta, 'is-managed': 'false' };
  const managed = pacemakerResourceState(meta) === 'ignored' ? omit(meta, ['is-managed']) : meta;
  return { ...managed, 'target-role': state === 'started' ? 'Started' : 'Stopped' };
}

function withValues(
  resource: PacemakerResource,
  field: 'meta' | 'utilization',
  values: Values,
): PacemakerResource {
  return {
    ...resource,
    ...withoutOverrides(resource.blocks, field, resource[field], values),
    [field]: values,
  };
}

/** Any value that is given counts as new, so that the restart does not confirm a guess. */
function withParameters({ secrets }: Draft, resource: PacemakerResource, given: Values): PacemakerResource {
  const known = secrets.get(resource.id);
  const isSame = Object.keys({ ...resource.parameters, ...given }).every(
    (name) => given[name] === resource.parameters[name],
  );
  if (isSame) return resource;
  const values = mapValues(given, (value, name) => (value === MASK ? (entry(known, name) ?? MASK) : value));
  if (Object.keys(values).length > 0) secrets.set(resource.id, values);
  else secrets.delete(resource.id);
  const history = resource.history.map((record) => ({
    ...record,
    operations: record.operations.map((result) => ({ ...result, outdated: 'restart' as const })),
  }));
  return { ...resource, parameters: maskValues(values), history };
}

/** An operation's own XML can only be kept, not written. */
function checkedOperation(
  resource: PacemakerResource,
  { children: _given, ...operation }: Operation,
): Operation {
  const old = resource.operations.find(({ id }) => id !== undefined && id === operation.id);
  const stranger = Object.keys(operation.settings).find(
    (name) => !OPERATION_SETTINGS.includes(name) && !entry(old?.settings, name),
  );
  if (stranger) throw invalid(`An operation has no setting "${stranger}".`);
  if (operation.interval !== old?.interval && parseDuration(operation.interval) === undefined) {
    throw invalid(`The interval "${operation.interval}" is not a duration, such as 10s.`);
  }
  return old?.children ? { ...operation, children: old.children } : operation;
}

function withParent(draft: Draft, resource: PacemakerResource, parent: string | null): PacemakerResource {
  const holder = parent === null ? undefined : draft.resources.get(parent);
  if (holder && !HOLDS[holder.kind]?.includes(resource.kind))
    throw invalid(`A ${holder.kind} cannot hold a ${resource.kind}.`);
  if (
    holder?.kind === 'clone' &&
    draft.resources.naming(holder.id).some((other) => other.parent === parent)
  ) {
    throw invalid(`The clone ${parent} already holds a resource.`);
  }
  // Put back afterwards, it goes to the end of the list, and so becomes the last member.
  draft.resources.delete(resource.id);
  draft.regrouped = true;
  return holder ? { ...resource, parent: holder.id } : omit(resource, ['parent']);
}
