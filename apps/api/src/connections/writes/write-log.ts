import type { Prediction, ProxmoxCluster, Results } from '@berth/model';
import { wayBack, type Call, type Courier, type Survey } from '@berth/proxmox';
import { Injectable } from '@nestjs/common';
import { difference } from 'es-toolkit';
import { ClusterStore, requireRevision, type Revision } from '../../clusters';
import { Compute } from '../../compute';
import type { NewPrediction } from '../../compute/jobs/live/observe';
import { Problem } from '../../http';
import { ConnectionEntity } from '../connection.entity';
import type { Interruption } from '../connection.schemas';
import { syncedBy } from '../mirror';
import { Predictions } from '../predictions/predictions.service';
import { SyncSchedule } from '../sync-schedule';
import type { Stop } from './delivery';
import { callsOf, type Job } from './job';

type Entry = Omit<Revision, 'after'>;

interface Ending extends Pick<Job, 'ownSettings'> {
  entry: Entry;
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
  async ownSettings(job: Job): Promise<Results> {
    const { start, ownSettings, results } = job;
    const { revision } = await this.store.update(start.name, async (current) => {
      if (!ownSettings) return undefined;
      requireRevision(current, start.revision);
      const { end } = await this.compute.run('afterLiveWrite', current, { ownSettings, watch: {} });
      return end && { ...entryOf(job), after: end };
    });
    return { revision, steps: results };
  }

  async completion(job: Job, after: Survey | undefined): Promise<Results> {
    const { start, forecast, ownSettings, results } = job;
    const applied = summariesOf(callsOf(job));
    const expected = { cause: 'write', summary: headlineOf(applied), forecast } as const;
    const ending = { entry: entryOf(job), ownSettings, expected, interruption: null };
    const { revision, prediction } = await this.commit(job, after, ending);
    await this.schedule.planNext(start.id);
    return { revision, steps: results, live: { applied, prediction } };
  }

  async interruption(
    job: Job,
    after: Survey | undefined,
    { applied, unanswered }: Courier,
    stop: Stop,
  ): Promise<Problem> {
    const { actor, start } = job;
    const calls = callsOf(job);
    const uncertain = unanswered ? [unanswered] : [];
    const interruption: Interruption = {
      at: new Date().toISOString(),
      actor: actor.name,
      cause: stop.message,
      applied: summariesOf(applied),
      uncertain: summariesOf(uncertain),
      notApplied: summariesOf(difference(calls, [...applied, ...uncertain])),
      wayBack: wayBack(applied, after?.cluster ?? (start.cluster as ProxmoxCluster)),
    };
    const summary = `The write stopped after ${applied.length} of ${calls.length} requests.`;
    await this.commit(job, after, { entry: { kind: 'sync', actor, summary }, interruption });
    return new Problem(502, 'interrupted', `${summary} ${stop.message}`, interruption);
  }

  private async commit(
    { start: { id, name } }: Job,
    after: Survey | undefined,
    { entry, ownSettings, expected, interruption }: Ending,
  ): Promise<{ revision: number; prediction?: Prediction }> {
    const watch = { ...(after && (await this.predictions.watch(id))), expected };
    let opened: Prediction[] = [];
    const { revision } = await this.store.update(name, async (current) => {
      if (current.id !== id || !current.connected) return undefined;
      const written = { read: after?.cluster, ownSettings, watch };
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

function entryOf({ actor, steps, results }: Job): Entry {
  return { kind: 'changes', actor, steps, moves: results.flatMap(({ moves }) => moves) };
}
