import type { Simulation } from '@berth/engine';
import { Refusal, type Objection, type PreviewRequest, type Results } from '@berth/model';
import { Courier, type Survey } from '@berth/proxmox';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { ClusterWork, ClusterWrites, type StoredCluster, type Write } from '../../clusters';
import { Problem } from '../../http';
import type { ConnectionEntity } from '../connection.entity';
import { LiveReader } from '../live-reader';
import { Mirror } from '../mirror';
import { completed, proxmoxOf, simulateNow } from '../states';
import { deliver } from './delivery';
import { callsOf, objectToPlans } from './draft-plan';
import { DraftPlanner } from './draft-planner';
import { refuseDrift, refuseOtherMoves } from './drift';
import type { Job } from './job';
import { asOnlyWriter } from './write-lease';
import { WriteLog } from './write-log';

/** Sends a connected cluster's writes to the live cluster. */
@Injectable()
export class LiveWrites implements OnModuleInit {
  constructor(
    private readonly dataSource: DataSource,
    private readonly writes: ClusterWrites,
    private readonly work: ClusterWork,
    private readonly planner: DraftPlanner,
    private readonly reader: LiveReader,
    private readonly mirror: Mirror,
    private readonly log: WriteLog,
  ) {}

  onModuleInit(): void {
    this.writes.divertConnected((stored, request, write) => this.write(stored, request, write));
  }

  private async write(stored: StoredCluster, request: PreviewRequest, write: Write): Promise<Results> {
    const previewed = await this.prepare(stored, request, write, stored.simulation);
    if (callsOf(previewed.plans).length === 0) return this.log.ownSettings(previewed);

    return asOnlyWriter(this.dataSource.manager, stored.id, async () => {
      const connection = await this.mirror.connectionOf(stored);
      const read = await this.reader.read(connection);
      await this.mirror.takeIn(stored, read);
      const live = simulateNow(completed(read, stored.simulation));
      refuseDrift(stored.simulation, live);
      const job = await this.prepare(stored, request, write, live);
      refuseOtherMoves(previewed.results, job.results);
      return this.send(job, connection, read);
    });
  }

  private async prepare(
    stored: StoredCluster,
    request: PreviewRequest,
    write: Write,
    start: Simulation,
  ): Promise<Job> {
    const { steps: results, objection, end } = await this.work.play(start, request);
    const refuse = (cause: Objection | undefined): void => {
      if (cause) throw new Refusal(cause.code, cause.message, { steps: results });
    };
    refuse(objection);
    const plans = await this.planner.plan(start, request.steps);
    refuse(objectToPlans(plans, await this.mirror.connectionOf(stored), proxmoxOf(start)));
    return { stored, write, steps: request.steps, start, end, results, plans };
  }

  private async send(job: Job, connection: ConnectionEntity, read: Survey): Promise<Results> {
    const client = this.reader.clientOf(connection, read);
    const courier = new Courier(client, read.configuration);
    const stop = await deliver(job, courier, () => this.look(job)).finally(() => client.close());

    // If this read fails, the connection shows why, and what was sent must be recorded all the same.
    const after = await this.reader.read(connection).catch(() => undefined);
    if (after) courier.settle(after.configuration);
    const { applied, unanswered } = courier;
    if (!stop || applied.length === callsOf(job.plans).length) return this.log.completion(job, after);
    if (applied.length > 0 || unanswered) throw await this.log.interruption(job, after, courier, stop);
    if (after) await this.mirror.takeIn(job.stored, after);
    throw new Problem(stop.code === 'drift' ? 409 : 502, stop.code, `Nothing was applied. ${stop.message}`);
  }

  /** Waiting between steps can take minutes, in which an administrator may turn writing off. */
  private async look({ stored, start }: Job): Promise<Simulation> {
    const read = await this.reader.read(await this.mirror.connectionOf(stored));
    const { writable } = await this.mirror.connectionOf(stored);
    if (!writable) throw new Refusal('read-only', 'Writing was turned off.');
    return simulateNow(completed(read, start));
  }
}
