import { isSuspended, type ProxmoxCluster } from '@berth/model';
import type { ReactNode } from 'react';
import { useCluster } from '../../cluster';
import { useDraft } from '../../draft';
import { useCanWrite } from '../../session';
import { countOf, SwitchField } from '../../ui';

const FLAG = 'use-location-rules';

function explanation(cluster: ProxmoxCluster): string {
  if (cluster.options[FLAG]) {
    const leftOver =
      cluster.groups.length > 0 ? ' The groups that are left stay in force until you migrate them.' : '';
    return `On: location rules place resources, and each resource has its own failback, as on Proxmox VE 9. Groups cannot be edited.${leftOver}`;
  }
  const suspended = cluster.rules.filter((rule) => isSuspended(rule, cluster)).length;
  const kept =
    suspended > 0
      ? ` ${countOf(suspended, 'location rule is', 'location rules are')} kept, but not in force.`
      : '';
  return `Off: groups place resources and decide their failback, as on Proxmox VE 8. Location rules cannot be edited.${kept}`;
}

/** Switching it joins the draft like any other change, since it can suspend rules and so move resources. */
export function FlagSwitch({ cluster }: { cluster: ProxmoxCluster }): ReactNode {
  const { connected } = useCluster();
  const store = useDraft();
  const canWrite = useCanWrite();
  const toggle = (isOn: boolean): void => {
    const last = store.inActiveStep(() => true).at(-1);
    if (last?.op === 'set-options' && FLAG in last.options) store.remove([last]);
    else store.add([{ op: 'set-options', options: { [FLAG]: isOn } }]);
  };
  return (
    <SwitchField
      label={FLAG}
      description={`${explanation(cluster)}${connected ? ' On a connected cluster this follows what the cluster has.' : ''}`}
      disabled={connected || !canWrite}
      value={cluster.options[FLAG]}
      onChange={toggle}
    />
  );
}
