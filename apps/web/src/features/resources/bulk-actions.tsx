import { type Change, type ProxmoxCluster, type Resource } from '@berth/model';
import { Button, Menu } from '@mantine/core';
import { IconChevronDown } from '@tabler/icons-react';
import { upperFirst } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { asProxmox, editParams, useCluster, useDraftActions, usesGroups } from '../../cluster';
import { useDraft } from '../../draft';
import { MANAGERS } from '../../managers';
import { useSetParams } from '../../ui';
import { AddToRuleDialog } from './add-to-rule-dialog';

type ForEach = (change: (resource: string) => Change) => void;

/** A new rule's members travel in the address, which a server takes only up to some length. */
const MOST_NEW_MEMBERS = 500;

export function BulkActions({ resources }: { resources: Resource[] }): ReactNode {
  const { cluster } = useCluster().after;
  const { deleteResources } = useDraftActions();
  const { requestedStates, removal } = MANAGERS[cluster.manager];
  const proxmox = asProxmox(cluster);
  const draft = useDraft();
  const ids = resources.map(({ id }) => id);
  const forEach: ForEach = (change) => draft.add(ids.map(change));
  return (
    <>
      <Choices
        label="State"
        choices={requestedStates.map((state) => [
          upperFirst(state),
          () => forEach((resource) => ({ op: 'set-resource-state', resource, state })),
        ])}
      />
      {proxmox && <ProxmoxActions cluster={proxmox} ids={ids} forEach={forEach} />}
      <Button variant="default" c="red" onClick={() => deleteResources(ids)}>
        {removal.label}
      </Button>
    </>
  );
}

function ProxmoxActions({
  cluster,
  ids,
  forEach,
}: {
  cluster: ProxmoxCluster;
  ids: string[];
  forEach: ForEach;
}): ReactNode {
  const setParams = useSetParams();
  const [isPickingRule, setPickingRule] = useState(false);
  const setting = (label: string, settings: { failback: boolean } | { group: string | null }): Choice => [
    label,
    () => forEach((resource) => ({ op: 'set-resource', resource, settings })),
  ];
  const selected = new Set(ids);
  const isAnyInGroup = cluster.resources.some(({ id, group }) => group !== undefined && selected.has(id));
  const ruleChoices: Choice[] = [['An existing rule…', () => setPickingRule(true)]];
  if (ids.length <= MOST_NEW_MEMBERS)
    ruleChoices.push(['A new rule…', () => setParams({ ...editParams('rule'), members: ids.join(' ') })]);
  return (
    <>
      {usesGroups(cluster) ? (
        <Choices
          label="Group"
          choices={[
            ...cluster.groups.map(({ id }) => setting(id, { group: id })),
            setting('No group', { group: null }),
          ]}
        />
      ) : (
        <Choices
          label="Failback"
          refusal={
            isAnyInGroup ? 'Groups decide the failback of their members until they are migrated.' : undefined
          }
          choices={[setting('On', { failback: true }), setting('Off', { failback: false })]}
        />
      )}
      <Choices label="Add to" choices={ruleChoices} />
      {isPickingRule && <AddToRuleDialog cluster={cluster} ids={ids} onClose={() => setPickingRule(false)} />}
    </>
  );
}

type Choice = [label: string, run: () => void];

interface ChoicesProps {
  label: string;
  choices: Choice[];
  /** Why none of them can be chosen. */
  refusal?: string;
}

function Choices({ label, choices, refusal }: ChoicesProps): ReactNode {
  return (
    <Menu position="bottom-start">
      <Menu.Target>
        <Button variant="default" rightSection={<IconChevronDown size={14} />}>
          {label}
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah={320} style={{ overflowY: 'auto' }}>
        {refusal && <Menu.Label maw={240}>{refusal}</Menu.Label>}
        {choices.map(([text, run]) => (
          <Menu.Item key={text} disabled={refusal !== undefined} onClick={run}>
            {text}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
