import { isPromotable, shellWord, type Change, type Cluster, type PacemakerCluster } from '@berth/model';

export function maintenanceCommands({ manager }: Cluster, node: string): { enter: string; leave: string } {
  const name = shellWord(node);
  if (manager === 'pacemaker') {
    return { enter: `crm_standby --node=${name} --update=on`, leave: `crm_standby --node=${name} --delete` };
  }
  const command = 'ha-manager crm-command node-maintenance';
  return { enter: `${command} enable ${name}`, leave: `${command} disable ${name}` };
}

/** The command for a manual move. Other changes are made in Berth, or in the manager's own editor. */
export function moveCommand(cluster: Cluster, change: Change): string | undefined {
  if (change.op !== 'move-resource') return undefined;
  const [resource, node] = [shellWord(change.resource), shellWord(change.node)];
  if (cluster.manager === 'pacemaker') {
    const clone = promotableAround(cluster, change.resource);
    const what = clone ? `${shellWord(clone)} --promoted` : resource;
    return `crm_resource --resource=${what} --move --node=${node}`;
  }
  return `ha-manager ${change.resource.startsWith('ct:') ? 'relocate' : 'migrate'} ${resource} ${node}`;
}

/** The promotable clone that a resource is, or is inside. To move that means to move its promoted role. */
function promotableAround(cluster: PacemakerCluster, id: string | undefined): string | undefined {
  const resource = cluster.resources.find((other) => other.id === id);
  return resource && (isPromotable(resource) ? id : promotableAround(cluster, resource.parent));
}
