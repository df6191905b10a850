import {
  groupRuleId,
  groupSchema,
  listOf,
  sectionIdSchema,
  type Change,
  type Group,
  type ProxmoxCluster,
} from '@berth/model';
import { useSetState } from '@mantine/hooks';
import { difference, isEqual } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { EditorPanel, labelOf, ResourcePicker, usesGroups } from '../../cluster';
import { useDraft } from '../../draft';
import { Notice, problemWith, SwitchField, TextField } from '../../ui';
import { ConflictNotices } from '../rules/conflict-notices';
import { NodePriorities } from '../rules/node-priorities';
import { locationSentence } from '../rules/sentence';

const BLANK: Group = { id: '', nodes: {}, restricted: false, nofailback: false };

const assign = (ids: string[], group: string | null): Change[] =>
  ids.map((resource) => ({ op: 'set-resource', resource, settings: { group } }));

export function GroupEditor({ cluster, group }: { cluster: ProxmoxCluster; group?: Group }): ReactNode {
  const draft = useDraft();
  const [form, set] = useSetState(group ?? BLANK);
  const had = cluster.resources
    .filter((resource) => group && resource.group === group.id)
    .map(({ id }) => id);
  const [members, setMembers] = useState(had);

  const isTaken = !group && cluster.groups.some(({ id }) => id === form.id);
  const idProblem = isTaken ? 'Another group has this name.' : problemWith(sectionIdSchema, form.id);
  const isComplete = !idProblem && groupSchema.safeParse(form).success;
  const changes: Change[] = isComplete
    ? [
        ...(isEqual(form, group) ? [] : [{ op: 'put-group', group: form } as const]),
        ...assign(difference(members, had), form.id),
        ...assign(difference(had, members), null),
      ]
    : [];
  const subject =
    listOf(
      members.map((id) => labelOf(cluster, id)),
      4,
    ) || 'its members';

  return (
    <EditorPanel
      title={group ? `Group ${group.id}` : 'New group'}
      changes={changes}
      sentence={
        isComplete
          ? locationSentence(subject, { nodes: form.nodes, strict: form.restricted })
          : 'Name the group, and add its nodes.'
      }
      removal={
        group && {
          label: 'Delete',
          run: () => draft.add([...assign(had, null), { op: 'delete-group', id: group.id }]),
        }
      }
    >
      {!usesGroups(cluster) && (
        <Notice tone="warn">A group can be saved only while use-location-rules is off.</Notice>
      )}
      {!group && (
        <TextField label="Name" value={form.id} error={idProblem} onChange={(id) => set({ id: id.trim() })} />
      )}
      <NodePriorities
        label="Nodes"
        nodes={cluster.nodes}
        value={form.nodes}
        onChange={(nodes) => set({ nodes })}
      />
      <ResourcePicker label="Members" cluster={cluster} value={members} onChange={setMembers} />
      <ConflictNotices id={groupRuleId(form.id)} />
      <SwitchField
        label="Restricted"
        description="Stay down rather than run on another node."
        value={form.restricted}
        onChange={(restricted) => set({ restricted })}
      />
      <SwitchField
        label="Failback"
        description="Move to a node of higher priority as soon as one is usable."
        value={!form.nofailback}
        onChange={(failback) => set({ nofailback: !failback })}
      />
      <TextField
        label="Comment"
        value={form.comment ?? ''}
        onChange={(text) => set({ comment: text || undefined })}
      />
    </EditorPanel>
  );
}
