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
import type { ClusterWrites, StoredCluster } from '../clusters';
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

/** One request's dealings with the cluster that its token names. */
export class Rehearsal {
  readonly moment: Moment;

  constructor(
    private readonly stored: StoredCluster,
    private readonly actor: Actor,
    private readonly writes: ClusterWrites,
    private readonly spellings: SpellingStore,
  ) {
    this.moment = momentOf(stored);
  }

  async view(list: string, id?: string): Promise<View> {
    return viewOf(this.stored, await this.spellings.read(this.stored.id, list, id));
  }

  /** Builds the write from the very revision that it is applied to, as Proxmox does under its lock. */
  async write({ list, id, failure, rule }: WriteTarget, build: (view: View) => Write): Promise<void> {
    const { stored, actor } = this;
    const spellings = id === undefined ? new Map() : await this.spellings.read(stored.id, list, id);
    let built: Write | undefined;
    const plan = (current: StoredCluster): { steps: Pick<Write, 'changes'>[] } => {
      if (!momentOf(current).quorate) throw failed('cluster not ready - no quorum?');
      built = build(viewOf(current, spellings));
      return { steps: [{ changes: built.changes }] };
    };
    try {
      if (plan(stored).steps[0]?.changes.length === 0) return;
      await this.writes.apply(stored.name, { actor, plan });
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
    const option = this.stored.simulation.motion(resource).find((each) => each.node === node);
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
function momentOf({ name, connected, simulation }: StoredCluster): Moment {
  const { cluster } = simulation;
  if (connected)
    throw new WireError(403, `${name} mirrors a live cluster. Rehearse on a standalone copy of it.`);
  if (cluster.manager !== 'proxmox') throw new WireError(403, `${name} is not a Proxmox cluster.`);
  return { name, cluster, quorate: simulation.standing().quorate, timestamp: Math.floor(Date.now() / 1000) };
}

function viewOf(stored: StoredCluster, spellings: Spellings): View {
  return { cluster: momentOf(stored).cluster, conflicts: stored.simulation.standing().conflicts, spellings };
}
