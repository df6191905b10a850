import type { Simulation } from '@berth/engine';
import {
  listOf,
  Refusal,
  type Objection,
  type PreviewRequest,
  type Results,
  type StepResult,
} from '@berth/model';
import { Courier, wayBack, withOwnSettings, withUseOf, type Call, type Survey } from '@berth/proxmox';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { difference, isEqual } from 'es-toolkit';
import { DataSource, type EntityManager } from 'typeorm';
import {
  ClusterStore,
  ClusterWork,
  ClusterWrites,
  requireRevision,
  type Revision,
  type StoredCluster,
  type Write,
} from '../../clusters';
import { Problem } from '../../http';
import { ConnectionEntity } from '../connection.entity';
import type { Interruption } from '../connection.schemas';
import { LiveReader } from '../live-reader';
import { completed, Mirror, simulateNow } from '../mirror';
import { forecastOf } from '../predictions/judge';
import type { Prediction } from '../predictions/prediction.schemas';
import { Predictions } from '../predictions/predictions.service';
import { SyncSchedule } from '../sync-schedule';
import { deliver, type Stop } from './delivery';
import { callsOf, objectToPlan, planDraft, proxmoxOf, type PlannedStep } from './draft-plan';
import { refuseDrift, refuseOtherMoves } from './drift';
import { asOnlyWriter } from './write-lease';

interface LiveResults extends Results {
  live?: { applied: string[]; prediction: Prediction | undefined };
}

/** A write that has been previewed and planned on one state of its cluster. */
interface Job {
  stored: StoredCluster;
  request: PreviewRequest;
  write: Write;
  results: StepResult[];
  plan: PlannedStep[];
}

const summariesOf = (calls: readonly Call[]): string[] => calls.map(({ summary }) => summary);

/** Sends a connected cluster's writes to the live cluster. */
@Injectable()
export class LiveWrites implements OnModuleInit {
  constructor(
    private readonly dataSource: DataSource,
    private readonly store: ClusterStore,
    private readonly writes: ClusterWrites,
    private readonly work: ClusterWork,
    private readonly reader: LiveReader,
    private readonly mirror: Mirror,
    private readonly predictions: Predictions,
    private readonly schedule: SyncSchedule,
  ) {}

  onModuleInit(): void {
    this.writes.divertConnected((stored, request, write) => this.write(stored, request, write));
  }

  private async write(stored: StoredCluster, request: PreviewRequest, write: Write): Promise<LiveResults> {
    const connection = await this.mirror.connectionOf(stored);
    const previewed = await this.prepare({ stored, request, write }, stored.simulation, connection);
    if (callsOf(previewed.plan).length === 0) return this.storeOwnSettings(previewed);

    return asOnlyWriter(this.dataSource.manager, stored.id, async () => {
      const read = await this.reader.read(connection);
      await this.mirror.takeIn(stored, read);
      const live = simulateNow(completed(read, stored.simulation));
      refuseDrift(stored.simulation, live);
      const job = await this.prepare(previewed, live, await this.mirror.connectionOf(stored));
      refuseOtherMoves(previewed.results, job.results);
      return this.send(job, connection, read);
    });
  }

  private async prepare(
    order: Omit<Job, 'results' | 'plan'>,
    start: Simulation,
    connection: ConnectionEntity,
  ): Promise<Job> {
    const { steps: results, objection } = await this.work.ask('preview', start, order.request);
    const refuse = (cause: Objection | undefined): void => {
      if (cause) throw new Refusal(cause.code, cause.message, { steps: results });
    };
    refuse(objection);
    const plan = planDraft(start, order.request.steps);
    refuse(objectToPlan(plan, connection, proxmoxOf(start)));
    return { ...order, results, plan };
  }

  private async storeOwnSettings(job: Job): Promise<Results> {
    const { revision } = await this.store.update(job.stored.name, (current) => {
      requireRevision(current, job.stored.revision);
      const next = withOwnSettingsOf(job, current.simulation);
      return isEqual(next.cluster, current.simulation.cluster) ? undefined : { ...entryOf(job), next };
    });
    return { revision, steps: job.results };
  }

  private async send(job: Job, connection: ConnectionEntity, read: Survey): Promise<LiveResults> {
    const client = this.reader.clientOf(connection, read);
    const courier = new Courier(client, read.configuration);
    const look = async (): Promise<Simulation> =>
      simulateNow(completed(await this.reader.read(connection), job.stored.simulation));
    const stop = await deliver(job.plan, courier, look).finally(() => client.close());

    // If this read fails, the connection shows why, and what was sent must be recorded all the same.
    const after = await this.reader.read(connection).catch(() => undefined);
    if (after) courier.settle(after.configuration);
    if (!stop) return this.conclude(job, after);
    if (courier.applied.length > 0 || courier.unanswered)
      throw await this.interrupt(job, after, courier, stop);
    if (after) await this.mirror.takeIn(job.stored, after);
    throw new Problem(stop.code === 'drift' ? 409 : 502, stop.code, `Nothing was applied. ${stop.message}`);
  }

  private async conclude(job: Job, after: Survey | undefined): Promise<LiveResults> {
    const { stored, plan, results } = job;
    const applied = summariesOf(callsOf(plan));
    const forecast = forecastOf(plan[0]!.before, plan.at(-1)!.after);
    let prediction: Prediction | undefined;
    const { revision } = await this.commit(job, after, entryOf(job), async (manager, live) => {
      await manager.update(ConnectionEntity, { clusterId: stored.id }, { interruption: null });
      prediction = await this.predictions.open(
        manager,
        stored.id,
        { cause: 'write', summary: listOf(applied, 2), forecast },
        live,
      );
    });
    await this.schedule.planNext(stored.id);
    return { revision, steps: results, live: { applied, prediction } };
  }

  private async interrupt(
    job: Job,
    after: Survey | undefined,
    { applied, unanswered }: Courier,
    stop: Stop,
  ): Promise<Problem> {
    const calls = callsOf(job.plan);
    const uncertain = unanswered ? [unanswered] : [];
    const interruption: Interruption = {
      at: new Date().toISOString(),
      actor: job.write.actor.name,
      cause: stop.message,
      applied: summariesOf(applied),
      uncertain: summariesOf(uncertain),
      notApplied: summariesOf(difference(calls, [...applied, ...uncertain])),
      wayBack: wayBack(applied, after?.cluster ?? proxmoxOf(job.stored.simulation)),
    };
    const summary = `The write stopped after ${applied.length} of ${calls.length} requests.`;
    await this.commit(job, after, { kind: 'sync', actor: job.write.actor, summary }, (manager) =>
      manager.query('UPDATE connections SET interruption = $2 WHERE cluster_id = $1', [
        job.stored.id,
        JSON.stringify(interruption),
      ]),
    );
    return new Problem(502, 'interrupted', `${summary} ${stop.message}`, interruption);
  }

  /** Enters the write in the history, with the cluster as it was read afterwards. */
  private commit(
    job: Job,
    after: Survey | undefined,
    entry: Omit<Revision, 'next'>,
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
      return { ...entry, next, within };
    });
  }
}

function entryOf({ request, write: { actor, summary }, results }: Job): Omit<Revision, 'next'> {
  return { kind: 'changes', actor, summary, steps: request.steps, results };
}

/** The state with the job's edits of what only Berth is told. */
function withOwnSettingsOf({ plan }: Job, state: Simulation): Simulation {
  const [before, after] = [proxmoxOf(plan[0]!.before), proxmoxOf(plan.at(-1)!.after)];
  const isUntouched = isEqual(withOwnSettings(before, after), before);
  return isUntouched ? state : simulateNow(withOwnSettings(proxmoxOf(state), after));
}
