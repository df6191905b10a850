import type { Cluster, Manager, RequestedState } from '@berth/model';

/** How the dashboard speaks of one manager, and what it offers for it. */
interface ManagerTerms {
  name: string;
  /** Its word for a node that is up, but holds nothing. */
  maintenance: string;
  /** What deleting a resource is called: as a button, and said of `who`. */
  removal: { label: string; of: (who: string) => string };
  /** What finds a resource in a picker. */
  pickerHint: string;
  requestedStates: RequestedState[];
}

export const MANAGERS: Record<Manager, ManagerTerms> = {
  proxmox: {
    name: 'Proxmox VE',
    maintenance: 'maintenance',
    removal: { label: 'Take out of HA', of: (who) => `Take ${who} out of HA` },
    pickerHint: 'Id, name, tag or pool',
    requestedStates: ['started', 'stopped', 'disabled', 'ignored'],
  },
  pacemaker: {
    name: 'Pacemaker',
    maintenance: 'standby',
    removal: { label: 'Delete', of: (who) => `Delete ${who}` },
    pickerHint: 'Id',
    requestedStates: ['started', 'stopped', 'ignored'],
  },
};

type ClusterOf<Name extends Manager> = Extract<Cluster, { manager: Name }>;

/** Runs the table's entry for the cluster's manager. The compiler finds a table that lacks one. */
export function byManager<Result>(
  cluster: Cluster,
  table: { [Name in Manager]: (cluster: ClusterOf<Name>) => Result },
): Result {
  return (table[cluster.manager] as (cluster: Cluster) => Result)(cluster);
}
