import { Refusal } from '@berth/model';
import {
  allowOnly,
  failed,
  inProxmoxWords,
  moveEntry,
  optionsEntry,
  required,
  WireError,
  writeOptions,
  type Moment,
  type Params,
  type Spellings,
  type View,
  type Write,
} from '@berth/proxmox';
import type { StoredCluster } from '../clusters';
import type { ClustersService } from '../clusters/clusters.service';
import type { Compute } from '../compute';
import type { Actor } from '../http';
import type { SpellingStore } from './spelling-store';

interface WriteTarget {
  list: string;
  /** The item whose spelling the write builds on. */
  id?: string;
  /** How Proxmox begins the message if it fails. */
  failure: string;
  rule?: string;
}

interface Snapshot extends Pick<View, 'conflicts'> {
  stored: StoredCluster;
  moment: Moment;
}

/** One request's dealings with the cluster that its token names. */
export class Rehearsal {
  readonly moment: Moment;
  private readonly stored: StoredCluster;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly actor: Actor,
    private readonly clusters: ClustersService,
    private readonly compute: Compute,
    private readonly spellings: SpellingStore,
  ) {
    ({ moment: this.moment, stored: this.stored } = snapshot);
  }

  async view(list: string, id?: string): Promise<View> {
    return viewOf(this.snapshot, await this.spellings.read(this.stored.id, list, id));
  }

  /** Builds the write from the very revision that it is applied to, as Proxmox does under its lock. */
  async write({ list, id, failure, rule }: WriteTarget, build: (view: View) => Write): Promise<void> {
    const { stored, actor } = this;
    const spellings = id === undefined ? new Map() : await this.spellings.read(stored.id, list, id);
    let built: Write | undefined;
    const plan = (current: Snapshot): { steps: Pick<Write, 'changes'>[] } => {
      if (!current.moment.quorate) throw failed('cluster not ready - no quorum?');
      built = build(viewOf(current, spellings));
      return { steps: [{ changes: built.changes }] };
    };
    try {
      if (plan(this.snapshot).steps[0]?.changes.length === 0) return;
      await this.clusters.writeStandalone(stored.name, actor, async (current) =>
        plan(await snapshotOf(current, this.compute)),
      );
    } catch (error) {
      if (error instanceof Refusal) throw failed(`${failure}: ${inProxmoxWords(error, rule)}`);
      throw error instanceof WireError && error.status === 500
        ? failed(`${failure}: ${error.message}`)
        : error;
    }
    await this.spellings.save(stored.id, list, built?.spellings ?? {});
  }

  async readOptions(params: Params): Promise<unknown> {
    allowOnly(params, []);
    return optionsEntry(await this.view('options'));
  }

  writeOptions(params: Params): Promise<void> {
    return this.write({ list: 'options', failure: 'update options failed' }, (view) =>
      writeOptions(view, params),
    );
  }

  async move(resource: string, params: Params, relocate: boolean): Promise<unknown> {
    allowOnly(params, ['sid', 'node']);
    const node = required(params, 'node');
    const { cluster, quorate } = this.moment;
    if (!cluster.resources.some(({ id }) => id === resource))
      throw failed(`resource '${resource}' is not HA managed`);
    const { items } = await this.compute.run('motion', this.stored, resource);
    const option = items.find((each) => each.node === node);
    if (!option) throw failed(`no such node '${node}'`);
    if (option.blockers.length === 0 || !quorate) {
      const move = { op: 'move-resource', resource, node, ...(relocate && { relocate }) } as const;
      await this.write({ list: 'resources', failure: 'move failed' }, () => ({
        changes: [move],
        spellings: {},
      }));
    }
    return moveEntry(resource, option);
  }
}

/** A rehearsal must never reach a live cluster. */
export async function snapshotOf(stored: StoredCluster, compute: Compute): Promise<Snapshot> {
  const { name, connected, cluster } = stored;
  if (connected)
    throw new WireError(403, `${name} mirrors a live cluster. Rehearse on a standalone copy of it.`);
  if (cluster.manager !== 'proxmox') throw new WireError(403, `${name} is not a Proxmox cluster.`);
  const { quorate, conflicts } = await compute.cached('standing', stored);
  return { stored, conflicts, moment: { name, cluster, quorate, timestamp: Math.floor(Date.now() / 1000) } };
}

function viewOf({ moment, conflicts }: Snapshot, spellings: Spellings): View {
  return { cluster: moment.cluster, conflicts, spellings };
}
