import type { Simulation } from '@berth/engine';
import type { Prediction, Results } from '@berth/model';
import { wayBack, withOwnSettings, withUseOf, type Call, type Courier, type Survey } from '@berth/proxmox';
import { Injectable } from '@nestjs/common';
import { difference, isEqual } from 'es-toolkit';
import type { EntityManager } from 'typeorm';
import {
  ClusterStore,
  observedMoves,
  requireRevision,
  type Revision,
  type StoredCluster,
} from '../../clusters';
import { Problem } from '../../http';
import { ConnectionEntity } from '../connection.entity';
import type { Interruption } from '../connection.schemas';
import { Mirror } from '../mirror';
import { forecastOf } from '../predictions/judge';
import { Predictions } from '../predictions/predictions.service';
import { completed, proxmoxOf, simulateNow } from '../states';
import { SyncSchedule } from '../sync-schedule';
import type { Stop } from './delivery';
import { callsOf } from './draft-plan';
import type { Job } from './job';

type Entry = Omit<Revision, 'next'>;

const summariesOf = (calls: readonly Call[]): string[] => calls.map(({ summary }) => summary);

/** Stores how a live write ended. `after` is the cluster as read afterwards, if it could be. */
@Injectable()
export class WriteLog {
  constructor(
    private readonly store: ClusterStore,
    private readonly mirror: Mirror,
    private readonly predictions: Predictions,
    private readonly schedule: SyncSchedule,
  ) {}

  /** For a write with nothing to send. */
  async ownSettings(job: Job): Promise<Results> {
    const { revision } = await this.store.update(job.stored.name, (current) => {
      const next = withOwnSettingsOf(job, current.simulation);
      if (next === current.simulation) return undefined;
      requireRevision(current, job.stored.revision);
      return { ...entryOf(job), next };
    });
    return { revision, steps: job.results };
  }

  async completion(job: Job, after: Survey | undefined): Promise<Results> {
    const { stored, start, end, plans, results } = job;
    const applied = summariesOf(callsOf(plans));
    const expected = {
      cause: 'write',
      summary: headlineOf(applied),
      forecast: forecastOf(start, end),
    } as const;
    let prediction: Prediction | undefined;
    const { revision } = await this.commit(job, after, entryOf(job), async (manager, live) => {
      await manager.update(ConnectionEntity, { clusterId: stored.id }, { interruption: null });
      prediction = await this.predictions.open(manager, stored.id, expected, live);
    });
    await this.schedule.planNext(stored.id);
    return { revision, steps: results, live: { applied, prediction } };
  }

  async interruption(
    job: Job,
    after: Survey | undefined,
    { applied, unanswered }: Courier,
    stop: Stop,
  ): Promise<Problem> {
    const { stored, write, start, plans } = job;
    const calls = callsOf(plans);
    const uncertain = unanswered ? [unanswered] : [];
    const interruption: Interruption = {
      at: new Date().toISOString(),
      actor: write.actor.name,
      cause: stop.message,
      applied: summariesOf(applied),
      uncertain: summariesOf(uncertain),
      notApplied: summariesOf(difference(calls, [...applied, ...uncertain])),
      wayBack: wayBack(applied, after?.cluster ?? proxmoxOf(start)),
    };
    const summary = `The write stopped after ${applied.length} of ${calls.length} requests.`;
    await this.commit(job, after, { kind: 'sync', actor: write.actor, summary }, (manager) =>
      manager.query('UPDATE connections SET interruption = $2 WHERE cluster_id = $1', [
        stored.id,
        JSON.stringify(interruption),
      ]),
    );
    return new Problem(502, 'interrupted', `${summary} ${stop.message}`, interruption);
  }

  private commit(
    job: Job,
    after: Survey | undefined,
    entry: Entry,
    more: (manager: EntityManager, live: Simulation) => Promise<unknown>,
  ): Promise<StoredCluster> {
    return this.store.update(job.stored.name, ({ id, connected, simulation: known }) => {
      if (id !== job.stored.id || !connected) return undefined;
      const live = after ? simulateNow(withUseOf(completed(after, known), proxmoxOf(known))) : known;
      const next = entry.kind === 'changes' ? withOwnSettingsOf(job, live) : live;
      const within = async (manager: EntityManager): Promise<void> => {
        if (after) await this.mirror.record(manager, { clusterId: id }, after, known, next);
        await more(manager, next);
      };
      return {
        ...entry,
        moves: entry.moves ?? observedMoves(known.placement(), next.placement()),
        next,
        within,
      };
    });
  }
}

function headlineOf([first = '', ...rest]: string[]): string {
  return rest.length === 0 ? first : `${first}, and ${rest.length} more`;
}

function entryOf({ write: { actor, summary }, steps, results }: Job): Entry {
  return { kind: 'changes', actor, summary, steps, moves: results.flatMap(({ moves }) => moves) };
}

/** The state with the job's edits of what only Berth is told, or the very same state if it has none. */
function withOwnSettingsOf({ start, end }: Job, state: Simulation): Simulation {
  const [before, after] = [proxmoxOf(start), proxmoxOf(end)];
  const isUntouched = isEqual(withOwnSettings(before, after), before);
  return isUntouched ? state : simulateNow(withOwnSettings(proxmoxOf(state), after));
}
