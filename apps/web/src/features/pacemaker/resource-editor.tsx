import {
  cibIdSchema,
  formatAgent,
  PACEMAKER_SETTINGS,
  parseAgent,
  type Change,
  type Operation,
  type PacemakerCluster,
  type PacemakerResource,
  type PacemakerResourceSettings,
} from '@berth/model';
import { Group, Input, Stack, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { EditorPanel } from '../../cluster';
import { useDraft } from '../../draft';
import { changedFields, Notice, PairsInput, problemWith, Segments, TextField, useFields } from '../../ui';
import { AddButton, Choice, RemoveButton } from './fields';
import { SettingFields } from './setting-fields';

type Form = Pick<PacemakerResource, 'id' | 'kind' | 'meta' | 'parameters' | 'utilization' | 'operations'> &
  Record<'agent' | 'parent' | 'comment', string>;

const KINDS = [
  { value: 'primitive', label: 'Primitive' },
  { value: 'group', label: 'Group' },
  { value: 'clone', label: 'Clone' },
] satisfies { value: Form['kind']; label: string }[];

function formOf(resource: PacemakerResource | undefined): Form {
  const { id = '', kind = 'primitive', parent = '', comment = '', agent } = resource ?? {};
  const { meta = {}, parameters = {}, utilization = {}, operations = [] } = resource ?? {};
  return {
    id,
    kind,
    parent,
    comment,
    agent: agent ? formatAgent(agent) : '',
    meta,
    parameters,
    utilization,
    operations,
  };
}

function changesFor(form: Form, resource: PacemakerResource | undefined): Change[] {
  const { id: _id, kind: _kind, agent, parent, comment, ...rest } = changedFields(formOf(resource), form);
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
    : [{ op: 'add-resource', resource: { id: form.id, kind: form.kind, ...settings } }];
}

/** The groups, and the empty clones, that could hold it. */
function holdersFor({ id, kind }: Form, { resources }: PacemakerCluster): string[] {
  const filled = new Set(resources.filter((other) => other.id !== id).map(({ parent }) => parent));
  const canHold = (holder: PacemakerResource): boolean =>
    holder.kind === 'group' ? kind === 'primitive' : holder.kind === 'clone' && !filled.has(holder.id);
  return kind === 'primitive' || kind === 'group' ? resources.filter(canHold).map((holder) => holder.id) : [];
}

/** Without `resource`, for a new one. */
export function PacemakerResourceEditor({
  cluster,
  resource,
}: {
  cluster: PacemakerCluster;
  resource?: PacemakerResource;
}): ReactNode {
  const draft = useDraft();
  const [form, set] = useFields(() => formOf(resource));
  const isService = form.kind === 'primitive' || form.kind === 'template';
  const needsAgent = isService && !resource?.template;
  const isTaken = !resource && [...cluster.resources, ...cluster.rules].some(({ id }) => id === form.id);
  const idProblem = isTaken
    ? 'This name is in use.'
    : resource
      ? undefined
      : problemWith(cibIdSchema, form.id);
  const isComplete = form.id && !idProblem && (!needsAgent || parseAgent(form.agent));
  const holders = holdersFor(form, cluster);

  return (
    <EditorPanel
      title={resource ? `Resource ${resource.id}` : 'New resource'}
      changes={isComplete ? changesFor(form, resource) : []}
      sentence={
        !resource && !isService && `It starts empty. Then choose it under “Inside” in a resource’s editor.`
      }
      removal={
        resource && {
          label: 'Delete',
          run: () => draft.add([{ op: 'delete-resource', resource: resource.id }]),
        }
      }
    >
      {!resource && (
        <>
          <TextField
            label="Name"
            value={form.id}
            error={idProblem}
            onChange={(id) => set({ id: id.trim() })}
          />
          <Segments
            label="Kind"
            value={form.kind}
            options={KINDS}
            onChange={(kind) => set({ ...formOf(undefined), id: form.id, kind })}
          />
        </>
      )}
      {needsAgent && (
        <TextField
          label="Agent"
          placeholder="ocf:heartbeat:IPaddr2 or systemd:nginx"
          value={form.agent}
          error={form.agent && !parseAgent(form.agent) && 'Write ocf:provider:type, or class:type.'}
          onChange={(agent) => set({ agent: agent.trim() })}
        />
      )}
      {holders.length > 0 && (
        <Choice
          label="Inside"
          options={Object.fromEntries(['', ...holders].map((id) => [id, id || 'No group or clone']))}
          value={form.parent}
          onChange={(parent) => set({ parent })}
        />
      )}
      {resource?.blocks?.some(({ values }) => values) && (
        <Notice tone="neutral">
          It has further blocks of values, such as conditional ones. They apply, and are kept.
        </Notice>
      )}
      <Stack key={form.kind}>
        {isService && (
          <>
            <PairsInput
              label="Parameters"
              description="Stored encrypted. A masked value stays as it is."
              initial={form.parameters}
              onChange={(parameters) => set({ parameters })}
            />
            <PairsInput
              label="Utilization"
              initial={form.utilization}
              onChange={(utilization) => set({ utilization })}
            />
            <Operations value={form.operations} onChange={(operations) => set({ operations })} />
          </>
        )}
        <SettingFields
          settings={[...(form.kind === 'clone' ? PACEMAKER_SETTINGS.clone : []), ...PACEMAKER_SETTINGS.meta]}
          othersLabel="Other meta attributes"
          values={form.meta}
          onChange={(meta) => set({ meta })}
        />
      </Stack>
      <TextField label="Comment" value={form.comment} onChange={(comment) => set({ comment })} />
    </EditorPanel>
  );
}

function Operations({
  value,
  onChange,
}: {
  value: Operation[];
  onChange: (operations: Operation[]) => void;
}): ReactNode {
  return (
    <Input.Wrapper label="Operations" labelElement="div">
      <Stack gap={6}>
        {value.map((operation, index) => (
          <Group key={index} gap={6} wrap="nowrap">
            {(['name', 'interval'] as const).map((field) => (
              <TextInput
                key={field}
                flex={1}
                aria-label={`Operation ${index + 1}: ${field}`}
                value={operation[field]}
                onChange={({ currentTarget }) =>
                  onChange(value.with(index, { ...operation, [field]: currentTarget.value }))
                }
              />
            ))}
            <RemoveButton
              what={`operation ${index + 1}`}
              onClick={() => onChange(value.toSpliced(index, 1))}
            />
          </Group>
        ))}
        <AddButton onClick={() => onChange([...value, { name: 'monitor', interval: '30s', settings: {} }])}>
          Operation
        </AddButton>
      </Stack>
    </Input.Wrapper>
  );
}
