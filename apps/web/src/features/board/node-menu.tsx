import type { ClusterNode } from '@berth/model';
import { ActionIcon, Menu } from '@mantine/core';
import {
  IconBolt,
  IconDots,
  IconPencil,
  IconPlayerPlay,
  IconPower,
  IconReload,
  IconTool,
} from '@tabler/icons-react';
import { memo, type ReactNode } from 'react';
import { editParams, useCluster } from '../../cluster';
import { useDraft } from '../../draft';
import { MANAGERS } from '../../managers';
import { useCanWrite } from '../../session';
import { useSetParams } from '../../ui';

export const NodeMenu = memo(function NodeMenu({ node }: { node: ClusterNode }): ReactNode {
  const draft = useDraft();
  return (
    <>
      {node.state === 'online' && (
        <ActionIcon
          mr={-6}
          aria-label={`What if ${node.name} fails?`}
          title={`What if ${node.name} fails?`}
          onClick={() => draft.setNodeState(node.name, 'offline')}
        >
          <IconBolt size={15} />
        </ActionIcon>
      )}
      <Menu>
        <Menu.Target>
          <ActionIcon aria-label={`Actions for ${node.name}`}>
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Items node={node} />
        </Menu.Dropdown>
      </Menu>
    </>
  );
});

function Items({ node }: { node: ClusterNode }): ReactNode {
  const { name, state } = node;
  const draft = useDraft();
  const { maintenance } = MANAGERS[useCluster().manager];
  const setParams = useSetParams();
  const isStopped = state === 'online' && 'localManagerStopped' in node;
  const shutDown = (reboot: boolean): void => draft.add([{ op: 'shut-down-node', node: name, reboot }]);
  return (
    <>
      {(state !== 'online' || isStopped) && (
        <Menu.Item
          leftSection={<IconPlayerPlay size={15} />}
          onClick={() => draft.setNodeState(name, 'online')}
        >
          {state === 'offline'
            ? 'Bring it back'
            : isStopped
              ? 'Start its local manager'
              : `End ${maintenance}`}
        </Menu.Item>
      )}
      {state !== 'offline' && (
        <Menu.Item leftSection={<IconBolt size={15} />} onClick={() => draft.setNodeState(name, 'offline')}>
          Simulate a failure
        </Menu.Item>
      )}
      {state !== 'offline' && (
        <>
          <Menu.Item leftSection={<IconReload size={15} />} onClick={() => shutDown(true)}>
            Simulate a reboot
          </Menu.Item>
          <Menu.Item leftSection={<IconPower size={15} />} onClick={() => shutDown(false)}>
            Simulate a shutdown
          </Menu.Item>
        </>
      )}
      {state === 'online' && (
        <Menu.Item
          leftSection={<IconTool size={15} />}
          onClick={() => draft.setNodeState(name, 'maintenance')}
        >
          Start {maintenance}
        </Menu.Item>
      )}
      {useCanWrite() && (
        <Menu.Item leftSection={<IconPencil size={15} />} onClick={() => setParams(editParams('node', name))}>
          Edit the node
        </Menu.Item>
      )}
    </>
  );
}
