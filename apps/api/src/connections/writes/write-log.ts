import type { Prediction, ProxmoxCluster, Results, WriteSteps } from '@berth/model';
import { callsOf, undoChanges, type Call, type CallSender, type Snapshot } from '@berth/proxmox';
import { Injectable } from '@nestjs/common';
import { difference } from 'es-toolkit';
import { ClusterStore, requireRevision, type Revision, type StoredCluster } from '../../clusters';
import { Compute, type AnswerOf } from '../../compute';
import type { NewPrediction } from '../../compute/jobs/live/observe';
import { Problem, type Actor } from '../../http';
import { ConnectionEntity } from '../connection.entity';
import type { Interruption } from '../connection.schemas';
import { syncedBy } from '../sync.service';
import { Predictions } from '../predictions/predictions.service';
import { SyncSchedule } from '../sync-schedule';

/** A write to a connected cluster, previewed and planned from one state of it. */
export interface PlannedWrite extends AnswerOf<'planLiveWrite'> {
  /** The stored cluster, with that state as its contents. */
  start: StoredCluster;
  actor: Actor;
  request: WriteSteps;
}

type Entry = Omit<Revision, 'after'>;

interface Ending {
  entry: Entry;
  /** Only a write that was sent whole has one. */
  expected?: NewPrediction;
  interruption: Interruption | null;
}

const summariesOf = (calls: readonly Call[]): string[] => calls.map(({ summary }) => summary);

/** Stores how a live write ended. `after` is the cluster as read afterwards, if it could be. */
@Injectable()
export class WriteLog {
  constructor(
    private readonly store: ClusterStore,
    private readonly compute: Compute,
    private readonly predictions: Predictions,
    private readonly schedule: SyncSchedule,
  ) {}

  /** For a write with nothing to send. */
  async ownSettings(write: PlannedWrite): Promise<Results> {
    const { start, editsOwnSettings, results } = write;
    const ownSettings = write.end as ProxmoxCluster;
    const { revision } = await this.store.update(start.name, async (current) => {
      if (!editsOwnSettings) return undefined;
      requireRevision(current, start.revision);
      const { end } = await this.compute.run('afterLiveWrite', current, { ownSettings, watch: {} });
      return end && { ...entryOf(write), after: end };
    });
    return { revision, steps: results };
  }

  async completion(write: PlannedWrite, after: Snapshot | undefined): Promise<Results> {
    const { start, forecast, results } = write;
    const applied = summariesOf(callsOf(write.plans));
    const expected = { cause: 'write', summary: headlineOf(applied), forecast } as const;
    const ending = { entry: entryOf(write), expected, interruption: null };
    const { revision, prediction } = await this.commit(write, after, ending);
    await this.schedule.planNext(start.id);
    return { revision, steps: results, live: { applied, prediction } };
  }

  async interruption(
    write: PlannedWrite,
    after: Snapshot | undefined,
    { applied, unanswered }: CallSender,
    cause: string,
  ): Promise<Problem> {
    const { actor, start, request } = write;
    const calls = callsOf(write.plans);
    const uncertain = unanswered ? [unanswered] : [];
    const interruption: Interruption = {
      at: new Date().toISOString(),
      actor: actor.name,
      cause,
      applied: summariesOf(applied),
      uncertain: summariesOf(uncertain),
      notApplied: summariesOf(difference(calls, [...applied, ...uncertain])),
      wayBack: undoChanges(applied, after?.cluster ?? (start.cluster as ProxmoxCluster)),
    };
    const summary = `The write stopped after ${applied.length} of ${calls.length} requests.`;
    await this.commit(write, after, {
      entry: { kind: 'sync', actor, summary, comment: request.comment },
      interruption,
    });
    return new Problem(502, 'interrupted', `${summary} ${cause}`, interruption);
  }

  private async commit(
    { start: { id, name }, end, editsOwnSettings }: PlannedWrite,
    after: Snapshot | undefined,
    { entry, expected, interruption }: Ending,
  ): Promise<{ revision: number; prediction?: Prediction }> {
    const watch = { ...(after && (await this.predictions.watch(id))), expected };
    const previewed = expected && (end as ProxmoxCluster);
    const ownSettings = editsOwnSettings ? previewed : undefined;
    const written = {
      ...(after ? { read: after.cluster } : { configuration: previewed }),
      ownSettings,
      watch,
    };
    let opened: Prediction[] = [];
    const { revision } = await this.store.update(name, async (current) => {
      if (current.id !== id || !current.connected) return undefined;
      const { end, moves, observation } = await this.compute.run('afterLiveWrite', current, written);
      return {
        moves,
        ...entry,
        after: end ?? current.cluster,
        inTransaction: async (manager) => {
          if (after) await manager.update(ConnectionEntity, { clusterId: id }, syncedBy(after));
          await manager.query('UPDATE connections SET interruption = $2 WHERE cluster_id = $1', [
            id,
            interruption,
          ]);
          opened = await this.predictions.record(manager, id, observation);
        },
      };
    });
    return { revision, prediction: opened.find(({ cause }) => cause === 'write') };
  }
}

function headlineOf([first = '', ...rest]: string[]): string {
  return rest.length === 0 ? first : `${first}, and ${rest.length} more`;
}

function entryOf({ actor, request: { id, steps, comment }, results }: PlannedWrite): Entry {
  return {
    kind: 'changes',
    writeId: id,
    comment,
    actor,
    steps,
    moves: results.flatMap(({ moves }) => moves),
  };
}
