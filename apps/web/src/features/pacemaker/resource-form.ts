import {
  formatAgent,
  parseAgent,
  type Change,
  type PacemakerCluster,
  type PacemakerResource,
  type PacemakerResourceSettings,
} from '@berth/model';
import { changedFields } from '../../ui';

type ResourceForm = Pick<
  PacemakerResource,
  'id' | 'kind' | 'meta' | 'parameters' | 'utilization' | 'operations'
> &
  Record<'agent' | 'template' | 'parent' | 'comment', string>;

export function formOf(resource: PacemakerResource | undefined): ResourceForm {
  const { id = '', kind = 'primitive', template = '', parent = '', comment = '', agent } = resource ?? {};
  const { meta = {}, parameters = {}, utilization = {}, operations = [] } = resource ?? {};
  return {
    id,
    kind,
    template,
    parent,
    comment,
    agent: agent ? formatAgent(agent) : '',
    meta,
    parameters,
    utilization,
    operations,
  };
}

export function changesFor(form: ResourceForm, resource: PacemakerResource | undefined): Change[] {
  const {
    id: _id,
    kind: _kind,
    template,
    agent,
    parent,
    comment,
    ...rest
  } = changedFields(formOf(resource), form);
  const settings: PacemakerResourceSettings = {
    ...rest,
    ...(agent && { agent: parseAgent(agent) }),
    ...(parent !== undefined && { parent: parent || null }),
    ...(comment !== undefined && { comment: comment || null }),
  };
  if (resource)
    return Object.keys(settings).length > 0 ? [{ op: 'set-resource', resource: resource.id, settings }] : [];
  return form.kind === 'bundle'
    ? []
    : [{ op: 'add-resource', resource: { id: form.id, kind: form.kind, template, ...settings } }];
}

/** The groups, and the empty clones, that could hold it. */
export function holdersFor({ id, kind }: ResourceForm, { resources }: PacemakerCluster): string[] {
  const filled = new Set(resources.filter((other) => other.id !== id).map(({ parent }) => parent));
  const canHold = (holder: PacemakerResource): boolean =>
    holder.kind === 'group' ? kind === 'primitive' : holder.kind === 'clone' && !filled.has(holder.id);
  return kind === 'primitive' || kind === 'group' ? resources.filter(canHold).map((holder) => holder.id) : [];
}

/** A member that rejoins its group becomes the last. Those that are in the right order among themselves can stay. */
export function reordering(parent: string, before: readonly string[], after: readonly string[]): Change[] {
  let staying = 0;
  for (const id of before) if (id === after[staying]) staying++;
  return after.slice(staying).flatMap((resource): Change[] => [
    { op: 'set-resource', resource, settings: { parent: null } },
    { op: 'set-resource', resource, settings: { parent } },
  ]);
}
