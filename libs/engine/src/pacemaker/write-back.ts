import {
  freshStatus,
  pacemakerNodeState,
  type OperationResult,
  type PacemakerCluster,
  type PacemakerNode,
  type PacemakerResource,
  type ResourceHistory,
} from '@berth/model';
import { orphansToStop, type ResourceActions } from './actions/resource-actions';
import type { Run } from './scheduler';
import { shutdownLockOf } from './scoring/score-nodes';
import type { Host } from './state/host';

/** The cluster once every action of a run on it has succeeded. What did not change is the same object. */
export function writeBack(cluster: PacemakerCluster, run: Run): PacemakerCluster {
  const records = new Records(run, cluster.resources);
  for (const { position, history } of run.departures) records.log(position, history, 'stop');
  for (const actions of run.actions) records.end(actions);
  for (const { position, history } of orphansToStop(run))
    if (position !== undefined) records.log(position, history, 'stop');
  for (const actions of run.actions) records.begin(actions);
  for (const host of run.hosts) if (host.getsFenced) records.forget(host);
  const nodes = run.hosts.map((host) => nodeAfter(run, host));
  const isSame = nodes.every((node, i) => node === cluster.nodes[i]);
  return { ...cluster, nodes: isSame ? cluster.nodes : nodes, resources: records.resources };
}

function nodeAfter(run: Run, { node, index, online, pending, unclean, getsFenced }: Host): PacemakerNode {
  const { status } = node;
  if (getsFenced)
    return {
      ...node,
      state: 'offline',
      status: freshStatus(status?.rank ?? run.hosts.length + index, false),
    };
  if (!status || !online || pending || unclean) return node;
  const stopped = status.orphans ? orphansToStop(run).map(({ history }) => history) : [];
  const orphans = status.orphans?.filter((orphan) => !stopped.includes(orphan));
  if (status.probed && orphans?.length === status.orphans?.length) return node;
  const { orphans: _earlier, ...rest } = status;
  const after = { ...node, status: { ...rest, probed: true, ...(orphans?.length && { orphans }) } };
  return { ...after, state: pacemakerNodeState(after) };
}

class Records {
  resources: PacemakerResource[];

  constructor(
    private readonly run: Run,
    private readonly original: PacemakerResource[],
  ) {
    this.resources = original;
  }

  end({ resource, demotes, stops }: ResourceActions): void {
    const { position } = resource.spec.definition;
    const lock = shutdownLockOf(this.run, resource);
    const lockedAt = lock && Number(lock.attribute('shutdown'));
    for (const activity of demotes)
      if (!stops.includes(activity)) this.log(position, activity.history, 'demote');
    for (const { history } of stops) this.log(position, history, 'stop', lockedAt);
  }

  begin({
    resource: { spec, assigned, activities },
    start,
    promotes,
    reloads,
    demotes,
  }: ResourceActions): void {
    if (!assigned || !(start || promotes || reloads)) return;
    const { position } = spec.definition;
    const activity = activities.find(({ host }) => host === assigned);
    const own = activity?.history;
    const isPromoted = promotes || (reloads && activity?.promoted && demotes.length === 0);
    const instance = spec.cloning?.unique ? spec.instance : undefined;
    const earlier = spec.cloning?.unique
      ? undefined
      : this.resources[position]!.history.find(({ node }) => node === assigned.name);
    this.log(position, own ?? earlier ?? { node: assigned.name, instance }, isPromoted ? 'promote' : 'start');
  }

  /** Puts a success on record. Like Pacemaker, it keeps the latest failure beside it. */
  log(
    position: number,
    { node, instance }: Pick<ResourceHistory, 'node' | 'instance'>,
    name: string,
    lockedAt?: number,
  ): void {
    const { history } = this.resources[position]!;
    const earlier = history.find((record) => record.node === node && record.instance === instance);
    const operations: OperationResult[] = [];
    let call = 1;
    for (const result of earlier?.operations ?? []) {
      call = Math.max(call, result.call + 1);
      if (result.lastFailure && result.name !== 'migrate_to') operations.push(result);
    }
    const others = history.filter((other) => other !== earlier);
    if (name !== 'stop' || operations.length > 0 || lockedAt) {
      operations.push({ name, interval: 0, call, code: 0, expected: 0, status: 0 });
      const record: ResourceHistory = { node, operations };
      if (instance !== undefined) record.instance = instance;
      if (lockedAt) record.lockedAt = lockedAt;
      others.push(record);
    }
    if (others.length > 1) others.sort((a, b) => this.rankOf(a) - this.rankOf(b));
    this.set(position, others);
  }

  private rankOf({ node }: ResourceHistory): number {
    return this.run.hostNamed(node)?.node.status?.rank ?? 0;
  }

  forget({ name }: Host): void {
    for (const [position, { history }] of this.resources.entries()) {
      if (history.some(({ node }) => node === name))
        this.set(
          position,
          history.filter(({ node }) => node !== name),
        );
    }
  }

  private set(position: number, history: ResourceHistory[]): void {
    if (this.resources === this.original) this.resources = [...this.resources];
    this.resources[position] = { ...this.resources[position]!, history };
  }
}
