import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { Problem } from '../http';
import { JobQueue, withinTransaction } from '../queue/job-queue';
import { SecretBox } from '../secrets/secret-box';
import { NotificationEntity } from './notification.entities';
import type { Attempt, Mail, Webhook } from './notification.schemas';
import { send, type Message } from './transports';

const QUEUE = 'notify';

/** The waits double, so the last try comes after three to six hours. A job whose process died counts as failed. */
const RETRIES = { retryLimit: 11, retryDelay: 5, retryBackoff: true, expireInSeconds: 60 };

interface DeliveryJob {
  notificationId: string;
  message: Message;
}

@Injectable()
export class Deliveries implements OnApplicationBootstrap {
  constructor(
    private readonly dataSource: DataSource,
    private readonly queue: JobQueue,
    private readonly secrets: SecretBox,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    await this.queue.create({ name: QUEUE, ...RETRIES });
    this.queue.poll(() => this.deliverQueued());
  }

  /** Queues a message for everyone who follows its cluster, as part of the manager's transaction. */
  async enqueue(manager: EntityManager, message: Message): Promise<void> {
    const notifications = await manager.find(NotificationEntity, { select: { id: true, clusters: true } });
    for (const { id, clusters } of notifications) {
      if (clusters && !clusters.includes(message.cluster)) continue;
      await this.queue.boss.send(QUEUE, { notificationId: id, message }, withinTransaction(manager));
    }
  }

  async deliver({ id, destination }: NotificationEntity, message: Message): Promise<Attempt> {
    const attempt: Attempt = { at: new Date().toISOString(), failure: null };
    try {
      attempt.failure = await send(JSON.parse(this.secrets.open(destination)) as Webhook | Mail, message);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      attempt.failure = error.message;
    }
    await this.dataSource.manager.update(NotificationEntity, { id }, { lastAttempt: attempt });
    return attempt;
  }

  private async deliverQueued(): Promise<void> {
    const { boss } = this.queue;
    const jobs = await boss.fetch<DeliveryJob>(QUEUE, { batchSize: 20 });
    await Promise.all(
      jobs.map(async ({ id, data }) => {
        const notification = await this.dataSource.manager.findOneBy(NotificationEntity, {
          id: data.notificationId,
        });
        const attempt = notification && (await this.deliver(notification, data.message));
        await (attempt?.failure ? boss.fail(QUEUE, id) : boss.deleteJob(QUEUE, id));
      }),
    );
  }
}
