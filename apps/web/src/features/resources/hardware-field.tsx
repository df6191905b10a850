import { listOf, type Hardware, type RunsOn } from '@berth/model';
import { Checkbox, Group, Input, List, Stack } from '@mantine/core';
import { uniq } from 'es-toolkit';
import type { ReactNode } from 'react';
import { useCluster } from '../../cluster';
import { compareNaturally, Segments } from '../../ui';

interface HardwareFieldProps {
  /** Absent if its configuration was never read. */
  hardware: Hardware | undefined;
  /** The node that it is on, or is to be created on. */
  node: string | undefined;
  value: RunsOn | null;
  onChange: (value: RunsOn | null) => void;
}

const HINTS = {
  unsaid: 'Until this is known, no verdict on failures can be a pass.',
  anywhere: 'Every node has its disks, networks and devices.',
  only: 'The manager does not know this, and may still send it elsewhere. Advice offers the rule that prevents that.',
};

/** Where a guest can run: what its configuration says, and what the administrator states. */
export function HardwareField({ hardware, node, value, onChange }: HardwareFieldProps): ReactNode {
  const nodes = useCluster()
    .after.cluster.nodes.map(({ name }) => name)
    .sort(compareNaturally);
  const choice = value === null ? 'unsaid' : value === 'anywhere' ? value : 'only';
  const values = { unsaid: null, anywhere: 'anywhere' as const, only: node ? [node] : nodes.slice(0, 1) };
  const options = hardware
    ? { unsaid: 'As its hardware allows', only: 'Only on…' }
    : { unsaid: 'Not checked', anywhere: 'Anywhere', only: 'Only on…' };
  const shown = hardware && choice === 'anywhere' ? 'unsaid' : choice;
  return (
    <Stack gap="xs">
      <Segments
        label="Where it can run"
        description={hardware && shown === 'unsaid' ? undefined : HINTS[shown]}
        options={options}
        value={shown}
        onChange={(chosen) => onChange(values[chosen])}
      />
      {Array.isArray(value) && (
        <Checkbox.Group aria-label="Nodes that it can run on" value={value} onChange={onChange}>
          <Group gap="sm">
            {uniq([...nodes, ...value]).map((name) => (
              <Checkbox key={name} value={name} label={name} disabled={value.join() === name} />
            ))}
          </Group>
        </Checkbox.Group>
      )}
      {hardware && (
        <Input.Wrapper label="Its hardware" labelElement="div">
          <List size="xs" c="dimmed">
            {factsOf(hardware).map((fact) => (
              <List.Item key={fact}>{fact}</List.Item>
            ))}
          </List>
        </Input.Wrapper>
      )}
    </Stack>
  );
}

function factsOf({ volumes, replicas, bridges, mappings, hostDevices, readOn }: Hardware): string[] {
  const storages = (kind: string): string[] =>
    volumes.filter((volume) => volume.kind === kind).map(({ storage }) => storage);
  const lists: [string, string[]][] = [
    ['Disks on', storages('disk')],
    ['An ISO on', storages('iso')],
    ['Replicated to', replicas.map(({ node, schedule }) => `${node} (${schedule})`)],
    ['Networks:', bridges],
    ['Mappings:', mappings.map(({ id }) => id)],
    [`From ${readOn} itself:`, hostDevices.map(({ key }) => key)],
  ];
  const facts = lists.flatMap(([lead, names]) => (names.length > 0 ? `${lead} ${listOf(uniq(names))}` : []));
  return facts.length > 0 ? facts : ['Nothing that ties it to a node'];
}
