import { Refusal, type PreviewRequest, type ProxmoxCluster, type Results } from '@berth/model';
import { Courier, type Survey } from '@berth/proxmox';
import { Injectable } from '@nestjs/common';
import { pick } from 'es-toolkit';
import { DataSource } from 'typeorm';
import type { StoredCluster } from '../../clusters';
import { Compute } from '../../compute';
import { Problem, type Actor } from '../../http';
import type { ConnectionEntity } from '../connection.entity';
import { LiveReader } from '../live-reader';
import { Mirror } from '../mirror';
import { deliver } from './delivery';
import { refuseOtherMoves } from './drift';
import { callsOf, type Job } from './job';
import { asOnlyWriter } from './write-lease';
import { WriteLog } from './write-log';

/** Sends a connected cluster's writes to the live cluster. */
@Injectable()
export class LiveWrites {
  constructor(
    private readonly dataSource: DataSource,
    private readonly compute: Compute,
    private readonly reader: LiveReader,
    private readonly mirror: Mirror,
    private readonly log: WriteLog,
  ) {}

  /** It runs outside any transaction. */
  async write(stored: StoredCluster, request: PreviewRequest, actor: Actor): Promise<Results> {
    const previewed = await this.prepare(stored, request, actor);
    if (callsOf(previewed).length === 0) return this.log.ownSettings(previewed);

    return asOnlyWriter(this.dataSource.manager, stored.id, async () => {
      const connection = await this.mirror.connectionOf(stored);
      const read = await this.reader.read(connection);
      await this.mirror.takeIn(stored, read);
      const { end: live } = await this.compute.run('withoutDrift', stored, read.cluster);
      const job = await this.prepare({ ...stored, cluster: live }, request, actor);
      refuseOtherMoves(previewed.results, job.results);
      return this.send(job, connection, read);
    });
  }

  private async prepare(start: StoredCluster, request: PreviewRequest, actor: Actor): Promise<Job> {
    const target = pick(await this.mirror.connectionOf(start), ['writable', 'reading']);
    const planned = await this.compute.run('planLiveWrite', start, { request, target });
    return { ...planned, start, actor, steps: request.steps };
  }

  private async send(job: Job, connection: ConnectionEntity, read: Survey): Promise<Results> {
    const client = this.reader.clientOf(connection, read);
    const courier = new Courier(client, read.configuration);
    const stop = await deliver(job, courier, this.compute, () => this.look(job.start)).finally(() =>
      client.close(),
    );

    // If this read fails, the connection shows why, and what was sent must be recorded all the same.
    const after = await this.reader.read(connection).catch(() => undefined);
    if (after) courier.settle(after.configuration);
    const { applied, unanswered } = courier;
    if (!stop || applied.length === callsOf(job).length) return this.log.completion(job, after);
    if (applied.length > 0 || unanswered) throw await this.log.interruption(job, after, courier, stop);
    if (after) await this.mirror.takeIn(job.start, after);
    throw new Problem(stop.code === 'drift' ? 409 : 502, stop.code, `Nothing was applied. ${stop.message}`);
  }

  /** Waiting between steps can take minutes, in which an administrator may turn writing off. */
  private async look(stored: StoredCluster): Promise<ProxmoxCluster> {
    const read = await this.reader.read(await this.mirror.connectionOf(stored));
    const { writable } = await this.mirror.connectionOf(stored);
    if (!writable) throw new Refusal('read-only', 'Writing was turned off.');
    return read.cluster;
  }
}
