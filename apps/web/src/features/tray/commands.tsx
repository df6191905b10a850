import type { Manager, Step } from '@berth/model';
import type { ReactNode } from 'react';
import { useCluster } from '../../cluster';
import { PacemakerCommands } from './pacemaker-commands';
import { ProxmoxCommands } from './proxmox-commands';

const COMMANDS: Record<Manager, (props: { steps: Step[] }) => ReactNode> = {
  proxmox: ProxmoxCommands,
  pacemaker: PacemakerCommands,
};

/** Steps as commands for the real cluster. */
export function Commands({ steps }: { steps: Step[] }): ReactNode {
  const ForManager = COMMANDS[useCluster().manager];
  return <ForManager steps={steps} />;
}
