import {
  nameSchema,
  proxmoxNodeNameSchema,
  type Change,
  type Cluster,
  type ClusterNode,
  type Manager,
} from '@berth/model';
import { SimpleGrid } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { EditorPanel } from '../../cluster';
import { useDraft } from '../../draft';
import { changedFields, CountField, PairsInput, problemWith, SizeField, TextField } from '../../ui';

/** The fields of either manager. Only those that change are sent. */
interface NodeForm {
  votes: number;
  attributes: Record<string, string>;
  cpus: number | null;
  memory: number | null;
  utilization: Record<string, string>;
}

const BLANK: NodeForm = { votes: 1, attributes: {}, cpus: null, memory: null, utilization: {} };

interface SizeFieldsProps {
  form: NodeForm;
  set: (fields: Partial<NodeForm>) => void;
}

const BY_MANAGER: Record<
  Manager,
  { names: typeof nameSchema; SizeFields: (props: SizeFieldsProps) => ReactNode }
> = {
  proxmox: { names: proxmoxNodeNameSchema, SizeFields: CpusAndMemory },
  pacemaker: { names: nameSchema, SizeFields: Utilization },
};

export function NodeEditor({ cluster, node }: { cluster: Cluster; node?: ClusterNode }): ReactNode {
  const draft = useDraft();
  const original = { ...BLANK, ...node };
  const [name, setName] = useState(node?.name ?? '');
  const [form, set] = useSetState<NodeForm>(original);
  const settings = changedFields<NodeForm>(original, form);
  const { names, SizeFields } = BY_MANAGER[cluster.manager];
  const nameProblem = cluster.nodes.some((other) => other.name === name)
    ? 'Another node has this name.'
    : problemWith(names, name);

  const changes: Change[] = [];
  if (node && Object.keys(settings).length > 0) changes.push({ op: 'set-node', node: name, settings });
  if (!node && name && !nameProblem) changes.push({ op: 'add-node', node: { name, ...settings } });

  return (
    <EditorPanel
      title={node ? `Node ${name}` : 'New node'}
      changes={changes}
      removal={node && { label: 'Remove', run: () => draft.add([{ op: 'delete-node', node: name }]) }}
    >
      {!node && (
        <TextField label="Name" value={name} error={nameProblem} onChange={(text) => setName(text.trim())} />
      )}
      <SizeFields form={form} set={set} />
      <CountField label="Quorum votes" max={1000} value={form.votes} onChange={(votes) => set({ votes })} />
      <PairsInput
        label="Attributes"
        description="Labels such as rack or site. Nodes that share one can be failed together."
        initial={original.attributes}
        onChange={(attributes) => set({ attributes })}
      />
    </EditorPanel>
  );
}

function CpusAndMemory({ form, set }: SizeFieldsProps): ReactNode {
  return (
    <SimpleGrid cols={2} spacing="xs">
      <SizeField label="CPUs" value={form.cpus} onChange={(cpus) => set({ cpus })} />
      <SizeField label="Memory in GiB" bytes value={form.memory} onChange={(memory) => set({ memory })} />
    </SimpleGrid>
  );
}

function Utilization({ form, set }: SizeFieldsProps): ReactNode {
  return (
    <PairsInput
      label="Utilization"
      description="Its capacities, such as cpu and memory."
      initial={form.utilization}
      onChange={(utilization) => set({ utilization })}
    />
  );
}
