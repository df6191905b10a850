import { randomBytes, randomUUID } from 'node:crypto';
import { listOf, Refusal } from '@berth/model';
import { Injectable } from '@nestjs/common';
import { difference, omit, pick } from 'es-toolkit';
import { DataSource } from 'typeorm';
import { ClusterStore } from '../clusters';
import { Config } from '../config/config';
import { SecretBox } from '../secrets/secret-box';
import { Deliveries } from './deliveries.service';
import { NotificationEntity } from './notification.entities';
import type {
  Attempt,
  CreatedNotification,
  NewNotification,
  Notification,
  NotificationSettings,
} from './notification.schemas';
import { Watcher } from './watcher.service';

@Injectable()
export class Notifications {
  constructor(
    private readonly dataSource: DataSource,
    private readonly config: Config,
    private readonly store: ClusterStore,
    private readonly secrets: SecretBox,
    private readonly watcher: Watcher,
    private readonly deliveries: Deliveries,
  ) {}

  async list(): Promise<Notification[]> {
    const rows = await this.dataSource.manager.find(NotificationEntity, {
      order: { name: 'ASC', id: 'ASC' },
    });
    return rows.map((row) => omit(row, ['destination']));
  }

  async create(request: NewNotification): Promise<CreatedNotification> {
    await this.follow(request.clusters);
    const { host, signingSecret } =
      request.kind === 'webhook'
        ? { host: new URL(request.url).host, signingSecret: `whsec_${randomBytes(32).toString('base64')}` }
        : { host: request.host, signingSecret: undefined };
    const shown = {
      id: randomUUID(),
      ...pick(request, ['name', 'kind', 'clusters']),
      host,
      lastAttempt: null,
    };
    const destination = this.secrets.seal(JSON.stringify({ ...request, signingSecret }));
    await this.dataSource.manager.insert(NotificationEntity, { ...shown, destination });
    return { ...shown, signingSecret };
  }

  async change(id: string, { clusters }: NotificationSettings): Promise<Notification> {
    const row = await this.get(id);
    await this.follow(clusters && difference(clusters, row.clusters ?? []));
    await this.dataSource.manager.update(NotificationEntity, { id }, { clusters });
    return { ...omit(row, ['destination']), clusters };
  }

  async remove(id: string): Promise<void> {
    await this.dataSource.manager.remove(await this.get(id));
  }

  async test(id: string): Promise<Attempt> {
    const row = await this.get(id);
    return this.deliveries.deliver(row, {
      id: randomUUID(),
      cluster: '',
      event: 'test',
      title: 'A test from Berth',
      message: `The notification "${row.name}" works.`,
      link: `${this.config.origin()}/notifications`,
      changes: [],
    });
  }

  /** A misspelt name would be watched for ever, in silence. */
  private async follow(clusters: string[] | null): Promise<void> {
    const unknown = difference(clusters ?? [], await this.store.names());
    if (unknown.length > 0) throw new Refusal('unknown-cluster', `There is no cluster ${listOf(unknown)}.`);
    await this.watcher.beginWith(clusters);
  }

  private async get(id: string): Promise<NotificationEntity> {
    const row = await this.dataSource.manager.findOneBy(NotificationEntity, { id });
    if (!row) throw new Refusal('unknown-notification', 'There is no such notification.', {}, 'missing');
    return row;
  }
}
