import { PACEMAKER_SETTINGS, parseAgent, type PacemakerCluster, type PacemakerResource } from '@berth/model';
import { Stack } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { EditorPanel } from '../../cluster';
import { MANAGERS } from '../../managers';
import { ChoiceField, Notice, PairsInput, Segments, TextField } from '../../ui';
import { newIdProblem } from './ids';
import { MemberOrderField } from './member-order-field';
import { OperationsField } from './operations-field';
import { changesFor, formOf, holdersFor, reordering } from './resource-form';
import { SettingFields } from './setting-fields';

const KINDS = { primitive: 'Primitive', group: 'Group', clone: 'Clone', template: 'Template' };

/** Without `resource`, for a new one. */
export function PacemakerResourceEditor({
  cluster,
  resource,
}: {
  cluster: PacemakerCluster;
  resource?: PacemakerResource;
}): ReactNode {
  const [form, set] = useSetState(formOf(resource));
  const isService = form.kind === 'primitive' || form.kind === 'template';
  const needsAgent = isService && !form.template;
  const templates = cluster.resources.filter(({ kind }) => kind === 'template').map(({ id }) => id);
  const idProblem = resource ? undefined : newIdProblem(cluster, form.id);
  const isComplete = form.id && !idProblem && (!needsAgent || parseAgent(form.agent));
  const had = cluster.resources.flatMap(({ id, parent }) => (resource && parent === resource.id ? id : []));
  const [members, setMembers] = useState(had);
  const holders = holdersFor(form, cluster);

  return (
    <EditorPanel
      title={resource ? `Resource ${resource.id}` : 'New resource'}
      changes={isComplete ? [...changesFor(form, resource), ...reordering(form.id, had, members)] : []}
      sentence={
        !resource && !isService && `It starts empty. Then choose it under “Inside” in a resource’s editor.`
      }
      removal={
        resource && {
          label: MANAGERS.pacemaker.removal.label,
          run: ({ deleteResources }) => deleteResources([resource.id]),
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
      {!resource && form.kind === 'primitive' && templates.length > 0 && (
        <ChoiceField
          label="Template"
          description="It gives the agent, and whatever is not set here."
          options={Object.fromEntries(['', ...templates].map((id) => [id, id || 'No template']))}
          value={form.template}
          onChange={(template) => set({ template, agent: '' })}
        />
      )}
      {resource?.template && (
        <Notice tone="neutral">
          Its agent, and whatever is not set here, come from the template {resource.template}.
        </Notice>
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
        <ChoiceField
          label="Inside"
          options={Object.fromEntries(['', ...holders].map((id) => [id, id || 'No group or clone']))}
          value={form.parent}
          onChange={(parent) => set({ parent })}
        />
      )}
      {members.length > 1 && <MemberOrderField value={members} onChange={setMembers} />}
      {resource?.blocks?.some(({ values }) => values) && (
        <Notice tone="neutral">
          It has further blocks of values, such as conditional ones. They apply, and are kept.
        </Notice>
      )}
      <Stack key={form.kind}>
        {isService && (
          <>
            <PairsInput
              verbatim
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
            <OperationsField value={form.operations} onChange={(operations) => set({ operations })} />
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
