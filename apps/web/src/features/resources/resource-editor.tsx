import {
  failbackInForce,
  guestIdSchema,
  PROXMOX_RESOURCE_DEFAULTS,
  type Change,
  type Guest,
  type ProxmoxCluster,
  type ProxmoxResource,
  type ProxmoxResourceSettings,
  type RequestedState,
} from '@berth/model';
import { Autocomplete, Divider, NativeSelect, SimpleGrid, TagsInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { mapValues, pick, upperFirst } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { EditorPanel, findResource, usesGroups } from '../../cluster';
import { MANAGERS } from '../../managers';
import {
  changedFields,
  CountField,
  problemWith,
  Segments,
  SizeField,
  SwitchField,
  TextField,
} from '../../ui';
import { HardwareField } from './hardware-field';

type Settings = Required<ProxmoxResourceSettings>;

const STATE_NOTES: Record<RequestedState, string> = {
  started: 'Keep it running.',
  stopped: 'Keep it stopped, but recover it from a node that fails.',
  disabled: 'Keep it stopped and where it is. This also clears an error.',
  ignored: 'The manager leaves it alone.',
};

function settingsOf(item: Partial<ProxmoxResource> = {}): Settings {
  const {
    name = null,
    pool = null,
    comment = null,
    group = null,
    tags = [],
    cpus = null,
    memory = null,
    runsOn = null,
  } = item;
  const ha = pick({ ...PROXMOX_RESOURCE_DEFAULTS, ...item }, [
    'state',
    'failback',
    'maxRestart',
    'maxRelocate',
    'autoRebalance',
  ]);
  return { ...ha, name, pool, comment, group, tags, cpus, memory, runsOn };
}

interface EditorProps {
  cluster: ProxmoxCluster;
  resource?: ProxmoxResource;
}

export function ResourceEditor({ cluster, resource }: EditorProps): ReactNode {
  const [id, setId] = useState(resource?.id ?? '');
  const [node, setNode] = useState(cluster.nodes[0]?.name ?? '');
  const [edits, set] = useSetState<Partial<Settings>>({});

  // A guest that the cluster already has comes under HA as it is.
  const guest = cluster.guests.find((one) => one.id === id);
  const original = settingsOf(resource ?? guest);
  const form = { ...original, ...edits };
  const settings = changedFields(original, form);
  const idProblem =
    !resource && findResource(cluster, id) ? 'It is a resource already.' : problemWith(guestIdSchema, id);

  const changes: Change[] = [];
  if (resource && Object.keys(settings).length > 0)
    changes.push({ op: 'set-resource', resource: id, settings });
  if (!resource && id && !idProblem && node)
    changes.push({ op: 'add-resource', resource: { id, ...(!guest && { node }), ...settings } });

  return (
    <EditorPanel
      title={resource ? `Resource ${resource.name ?? id}` : 'New resource'}
      changes={changes}
      removal={
        resource && {
          label: MANAGERS.proxmox.removal.label,
          run: ({ deleteResources }) => deleteResources([id]),
        }
      }
    >
      {!resource && (
        <>
          <Autocomplete
            label="Id"
            placeholder="vm:100"
            description={cluster.guests.length > 0 && 'A guest outside HA, or a new one.'}
            limit={30}
            data={cluster.guests.map((one) => one.id)}
            renderOption={({ option }) => guestLabel(cluster.guests, option.value)}
            value={id}
            error={idProblem}
            onChange={(text) => setId(text.trim())}
          />
          <NativeSelect
            label="Node"
            error={cluster.nodes.length === 0 && 'Add a node first.'}
            disabled={guest !== undefined}
            data={cluster.nodes.map(({ name }) => name)}
            value={guest?.node ?? node}
            onChange={(event) => setNode(event.currentTarget.value)}
          />
        </>
      )}
      <HaFields cluster={cluster} resource={resource} form={form} set={set} />
      <Divider />
      <GuestFields key={guest?.id} form={form} set={set} />
      <HardwareField
        hardware={(resource ?? guest)?.hardware}
        node={(resource ?? guest)?.node ?? node}
        value={form.runsOn}
        onChange={(runsOn) => set({ runsOn })}
      />
    </EditorPanel>
  );
}

function guestLabel(guests: Guest[], id: string): string {
  return `${id} ${guests.find((one) => one.id === id)?.name ?? ''}`;
}

interface FieldsProps {
  form: Settings;
  set: (patch: Partial<Settings>) => void;
}

function HaFields({ cluster, resource, form, set }: FieldsProps & EditorProps): ReactNode {
  const groups = new Map(cluster.groups.map((group) => [group.id, group]));
  return (
    <>
      <Segments
        label="Requested state"
        description={STATE_NOTES[form.state]}
        value={form.state}
        options={mapValues(STATE_NOTES, (_note, state) => upperFirst(state))}
        onChange={(state) => set({ state })}
      />
      {usesGroups(cluster) ? (
        <NativeSelect
          label="Group"
          description="Its group also decides whether it fails back."
          data={[{ value: '', label: 'No group' }, ...cluster.groups.map(({ id }) => id)]}
          value={form.group ?? ''}
          onChange={(event) => set({ group: event.currentTarget.value || null })}
        />
      ) : (
        <SwitchField
          label="Failback"
          description={
            form.group === null
              ? 'Move to a node of higher priority as soon as one is usable.'
              : `Its group ${form.group} decides this until the groups are migrated.`
          }
          disabled={form.group !== null}
          value={resource?.group ? failbackInForce(resource, groups) : form.failback}
          onChange={(failback) => set({ failback })}
        />
      )}
      <SwitchField
        label="Automatic rebalancing"
        description="Let the scheduler move it to even out the load."
        value={form.autoRebalance}
        onChange={(autoRebalance) => set({ autoRebalance })}
      />
      <SimpleGrid cols={2} spacing="xs">
        <CountField
          label="Restart attempts"
          value={form.maxRestart}
          onChange={(maxRestart) => set({ maxRestart })}
        />
        <CountField
          label="Relocation attempts"
          value={form.maxRelocate}
          onChange={(maxRelocate) => set({ maxRelocate })}
        />
      </SimpleGrid>
      <TextField
        label="Comment"
        value={form.comment ?? ''}
        onChange={(text) => set({ comment: text || null })}
      />
    </>
  );
}

function GuestFields({ form, set }: FieldsProps): ReactNode {
  return (
    <>
      <SimpleGrid cols={2} spacing="xs" verticalSpacing="sm">
        <TextField label="Name" value={form.name ?? ''} onChange={(text) => set({ name: text || null })} />
        <TextField label="Pool" value={form.pool ?? ''} onChange={(text) => set({ pool: text || null })} />
        <SizeField label="CPUs" value={form.cpus} onChange={(cpus) => set({ cpus })} />
        <SizeField label="Memory in GiB" bytes value={form.memory} onChange={(memory) => set({ memory })} />
      </SimpleGrid>
      <TagsInput
        label="Tags"
        splitChars={[',', ';', ' ']}
        value={form.tags}
        onChange={(tags) => set({ tags })}
      />
    </>
  );
}
