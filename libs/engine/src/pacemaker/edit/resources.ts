import {
  isSameAgent,
  newPacemakerResourceSchema,
  pacemakerResourceSettingsSchema,
  pacemakerResourceState,
  Refusal,
  type PacemakerResource,
  type RequestedState,
  type Values,
} from '@berth/model';
import { isEqual, omit } from 'es-toolkit';
import { narrow } from '../../settings';
import type { Draft } from './draft';
import { checkedOperations } from './operations';
import { requireAmounts, requireReadable, withValues } from './values';

const HOLDS: Record<string, string[] | undefined> = { group: ['primitive'], clone: ['primitive', 'group'] };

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
  if (meta)
    resource = { ...withValues(draft, id, resource, 'meta', meta), state: pacemakerResourceState(meta) };
  if (utilization) resource = withValues(draft, id, resource, 'utilization', utilization);
  if (parameters) resource = withParameters(draft, resource, parameters);
  if (operations) resource = { ...resource, operations: checkedOperations(resource, operations) };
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

function withParameters(draft: Draft, resource: PacemakerResource, given: Values): PacemakerResource {
  if (isEqual(given, resource.parameters)) return resource;
  const history = resource.history.map((record) => ({
    ...record,
    operations: record.operations.map((result) => ({ ...result, outdated: 'restart' as const })),
  }));
  return { ...withValues(draft, resource.id, resource, 'parameters', given), history };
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
