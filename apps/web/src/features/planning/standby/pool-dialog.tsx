import { MultiSelect, SimpleGrid, TagsInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { difference, union } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { api, inCluster, unwrap } from '../../../api';
import { useCluster } from '../../../cluster';
import { compareNaturally, CountField, FormDialog, SwitchField, TextField } from '../../../ui';
import { AmountInputs } from './amount-inputs';
import { useMergingSave } from './merging-save';
import { inPool, usePoolWrite, type NodePool } from './queries';
import { formatTaint, parseTaint } from './taints';

interface PoolDialogProps {
  /** Absent for a new one. */
  pool?: NodePool;
  pools: NodePool[];
  onClose: () => void;
}

function blankPool(nodes: string[]): NodePool {
  const sizes = { minPerZone: nodes.length, maxPerZone: 2 * nodes.length };
  return {
    name: '',
    nodes,
    elastic: true,
    ...sizes,
    zones: [],
    standby: null,
    leftFree: { cpu: '0', memory: '0' },
    taints: [],
  };
}

export function PoolDialog({ pool, pools, onClose }: PoolDialogProps): ReactNode {
  const nodes = useCluster().stored.cluster.nodes.map(({ name }) => name);
  const free = difference(
    nodes,
    pools.flatMap((other) => other.nodes),
  ).sort(compareNaturally);
  const [fields, set] = useSetState(pool ?? blankPool(free));
  const [standby, setStandby] = useState(String(fields.standby ?? ''));
  const [taints, setTaints] = useState(fields.taints.map(formatTaint));
  const badTaint = taints.find((text) => !parseTaint(text));
  const isStandbyBad = !/^(\d*|(100|\d\d?)%)$/.test(standby.trim());

  const { merged, notice } = useMergingSave(fields);
  const write = usePoolWrite(
    async (name) => {
      const mine = {
        ...fields,
        standby: readStandby(standby.trim()),
        taints: taints.flatMap((text) => parseTaint(text) ?? []),
      };
      if (!pool)
        return unwrap(api.POST('/api/v1/clusters/{name}/node-pools', { ...inCluster(name), body: mine }));
      const path = inPool(name, pool.name);
      const body = merged(mine, await unwrap(api.GET('/api/v1/clusters/{name}/node-pools/{pool}', path)));
      return body && unwrap(api.PUT('/api/v1/clusters/{name}/node-pools/{pool}', { ...path, body }));
    },
    (saved) => saved && onClose(),
  );

  return (
    <FormDialog
      title={pool ? `Edit ${pool.name}` : 'New node pool'}
      submitLabel="Save"
      size={560}
      status={write}
      disabled={!fields.name || isStandbyBad || badTaint !== undefined}
      onSubmit={write.mutate}
      onClose={onClose}
    >
      {!pool && (
        <TextField
          label="Name"
          data-autofocus
          value={fields.name}
          onChange={(name) => set({ name: name.trim() })}
        />
      )}
      <MultiSelect
        label="Nodes"
        searchable
        hidePickedOptions
        data={union(pool?.nodes ?? [], free)}
        value={fields.nodes}
        onChange={(picked) => set({ nodes: picked })}
      />
      <SwitchField
        label="Elastic: nodes can be added on demand"
        value={fields.elastic}
        onChange={(elastic) => set({ elastic })}
      />
      <SimpleGrid cols={3} spacing="xs">
        <CountField
          label="Least per zone"
          value={fields.minPerZone}
          onChange={(minPerZone) => set({ minPerZone })}
        />
        <CountField
          label="Most per zone"
          value={fields.maxPerZone}
          onChange={(maxPerZone) => set({ maxPerZone })}
        />
        <TextField
          label="Standby"
          placeholder="2, or 25%"
          value={standby}
          error={isStandbyBad && 'Write a count, or up to 100%.'}
          onChange={setStandby}
        />
      </SimpleGrid>
      <TagsInput
        label="Zones"
        placeholder={fields.zones.length > 0 ? undefined : "The cluster's"}
        value={fields.zones}
        onChange={(zones) => set({ zones })}
      />
      <AmountInputs
        suffix="that a holder leaves free"
        value={fields.leftFree}
        onChange={(leftFree) => set({ leftFree })}
      />
      <TagsInput
        label="Taints"
        placeholder="key=value:NoSchedule"
        value={taints}
        error={badTaint && `Write "${badTaint}" as key=value:NoSchedule, PreferNoSchedule or NoExecute.`}
        onChange={setTaints}
      />
      {notice}
    </FormDialog>
  );
}

function readStandby(text: string): NodePool['standby'] {
  if (text === '') return null;
  return text.endsWith('%') ? text : Number(text);
}
