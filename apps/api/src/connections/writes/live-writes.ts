import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal, type Results, type StepResult, type WriteSteps } from '@berth/model';
import { callsOf, CallSender, describeExpectation, isCall, LiveFailure } from '@berth/proxmox';
import type { Expectation, Snapshot } from '@berth/proxmox';
import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { StoredCluster } from '../../clusters';
import { Compute } from '../../compute';
import { Problem, type Actor } from '../../http';
import { targetOf, type ConnectionEntity } from '../connection.entity';
import { LiveReader } from '../live-reader';
import { SyncService } from '../sync.service';
import { asOnlyWriter } from './write-lease';
import { WriteLog, type PlannedWrite } from './write-log';

const POLL_MS = 1000;
/** Clients give up on a request after five minutes. */
const LONGEST_WAIT_MS = 240_000;

/** Gives what is still awaited, in words, or nothing once the wait is over. */
type Check = () => Promise<string | undefined>;

/** Sends a connected cluster's writes to the live cluster. */
@Injectable()
export class LiveWrites {
  constructor(
    private readonly dataSource: DataSource,
    private readonly compute: Compute,
    private readonly reader: LiveReader,
    private readonly syncs: SyncService,
    private readonly log: WriteLog,
  ) {}

  /** It runs outside any transaction. */
  async write(stored: StoredCluster, request: WriteSteps, actor: Actor): Promise<Results> {
    const previewed = await this.plan(stored, request, actor);
    if (callsOf(previewed.plans).length === 0) return this.log.ownSettings(previewed);

    return asOnlyWriter(this.dataSource.manager, stored.id, async () => {
      const connection = await this.syncs.connectionOf(stored);
      const read = await this.reader.read(connection);
      await this.syncs.save(stored, read);
      const { end: cluster } = await this.compute.run('withoutDrift', stored, read.cluster);
      const write = await this.plan({ ...stored, cluster }, request, actor, previewed.results);
      return this.send(write, connection, read);
    });
  }

  private async plan(
    start: StoredCluster,
    request: WriteSteps,
    actor: Actor,
    previewed?: StepResult[],
  ): Promise<PlannedWrite> {
    const target = targetOf(await this.syncs.connectionOf(start));
    const planned = await this.compute.run('planLiveWrite', start, { request, target, previewed });
    return { ...planned, start, actor, request };
  }

  private async send(write: PlannedWrite, connection: ConnectionEntity, read: Snapshot): Promise<Results> {
    const client = this.reader.clientOf(this.reader.sourceOf(connection), read.address);
    const sender = new CallSender(client, read.configuration);
    const failure = await this.sendSteps(write, sender)
      .catch((error: unknown) => {
        if (error instanceof LiveFailure || error instanceof Problem || error instanceof Refusal)
          return error;
        throw error;
      })
      .finally(() => client.close());

    // If this read fails, the connection shows why, and what was sent must be recorded all the same.
    const after = await this.reader.read(connection).catch(() => undefined);
    if (after) sender.confirmUnanswered(after.configuration);
    const { applied, unanswered } = sender;
    if (!failure || applied.length === callsOf(write.plans).length) return this.log.completion(write, after);
    if (applied.length > 0 || unanswered)
      throw await this.log.interruption(write, after, sender, failure.message);
    if (after) await this.syncs.save(write.start, after);
    throw new Problem(
      failure.code === 'drift' ? 409 : 502,
      failure.code,
      `Nothing was applied. ${failure.message}`,
    );
  }

  /** Each step was previewed from the state that the one before settles in, so it waits for that state. */
  private async sendSteps({ start, request, plans }: PlannedWrite, sender: CallSender): Promise<void> {
    const deadline = Date.now() + LONGEST_WAIT_MS;
    const reported = (expectations: Expectation[]): Promise<void> =>
      this.poll(start, deadline, async () => {
        const unmet = await sender.firstUnmet(expectations);
        return unmet && describeExpectation(unmet);
      });
    const last = plans.findLastIndex(({ actions }) => actions.some(isCall));
    let before = start;
    for (const [index, { actions, result }] of plans.entries()) {
      for (const action of actions) {
        if (action.on === 'manager') await reported(action.until);
        else if (isCall(action)) await sender.send(action);
      }
      if (index === last) break;
      const { forecast, end } = await this.compute.run('forecastStep', before, request.steps[index]!.changes);
      const sentAt = Date.now();
      await this.poll(start, deadline, async () => {
        const { cluster: read } = await this.reader.read(await this.syncs.connectionOf(start));
        const { verdict } = await this.compute.run('judgeRead', start, {
          read,
          forecast,
          ageMs: Date.now() - sentAt,
        });
        if (verdict === 'pending') return `the moves of step ${index + 1} are over`;
        if (verdict === 'held') return undefined;
        throw new Refusal(
          'unsettled',
          `After step ${index + 1}, the cluster did not do what the preview said.`,
        );
      });
      // A guest that ran before looks as previewed even while the manager has yet to take it up.
      await reported(result);
      before = { ...start, cluster: end };
    }
  }

  /** Waiting can take minutes, in which an administrator may turn writing off. */
  private async poll(stored: StoredCluster, deadline: number, check: Check): Promise<void> {
    for (;;) {
      const awaited = await check();
      if (!(await this.syncs.connectionOf(stored)).writable)
        throw new Refusal('read-only', 'Writing was turned off.');
      if (awaited === undefined) return;
      if (Date.now() > deadline)
        throw new Refusal('unsettled', `After four minutes, the manager had yet to report that ${awaited}.`);
      await sleep(POLL_MS);
    }
  }
}
