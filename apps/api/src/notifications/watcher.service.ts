import { randomUUID } from 'node:crypto';
import { UPLOAD_MINUTES } from '@berth/model';
import { gradeSchema } from '@berth/planning';
import { Injectable, Logger, type OnApplicationBootstrap } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { ClusterStore } from '../clusters';
import { Compute } from '../compute';
import { Config } from '../config/config';
import { Planner } from '../planning/planner';
import { JobQueue } from '../queue/job-queue';
import { newsOf, type Alerts, type Announced, type News } from './alerts';
import { Deliveries } from './deliveries.service';
import type { Message } from './transports';

const POLL_MS = 2000;
/** A date rule can change a verdict while the cluster stands still. */
const RECHECK_MS = 10 * 60_000;
const RETRY_MS = 30_000;

interface Watched {
  id: string;
  name: string;
  revision: number;
  staleSince: Date | null;
  syncFailure: string | null;
  missedId: string | null;
  missedSummary: string | null;
  fingerprint: string;
  /** Null if it has never been checked. */
  version: number | null;
  announced: Announced | null;
}

const WATCHED = `
  SELECT seen.*, version, announced FROM (
    SELECT *, concat_ws(' ', revision, "staleSince" IS NULL, "missedId") AS fingerprint FROM (
      SELECT clusters.id, name, revision, failure ->> 'message' AS "syncFailure",
        missed.id AS "missedId", missed.summary AS "missedSummary",
        CASE WHEN synced_at < now() - greatest(3 * interval_seconds, 120) * interval '1 second' THEN synced_at
          WHEN NOT connected AND timer.since IS NOT NULL AND greatest(timer.since, updated_at) < now() - interval '${3 * UPLOAD_MINUTES} minutes' THEN updated_at
        END AS "staleSince"
      FROM clusters
      LEFT JOIN connections ON connections.cluster_id = clusters.id
      LEFT JOIN LATERAL (
        SELECT id, summary FROM predictions WHERE cluster_id = clusters.id AND verdict = 'missed' ORDER BY made_at DESC LIMIT 1
      ) missed ON true
      LEFT JOIN LATERAL (
        SELECT max(created_at) AS since FROM tokens WHERE role = 'uploader' AND clusters.name = ANY(tokens.clusters)
      ) timer ON true
    ) facts
  ) seen LEFT JOIN cluster_watches watch ON watch.cluster_id = seen.id`;
const IS_FOLLOWED = 'EXISTS (SELECT FROM notifications WHERE clusters IS NULL OR seen.name = ANY(clusters))';

const SAVE = `
  INSERT INTO cluster_watches AS watch (cluster_id, version, fingerprint, due_at, announced)
  SELECT id, $2::integer + 1, $3, $4, $5 FROM clusters WHERE id = $1
  ON CONFLICT (cluster_id) DO UPDATE SET version = $2 + 1, fingerprint = $3, due_at = $4, announced = $5 WHERE watch.version = $2
  RETURNING version`;

/** Checks the clusters that somebody follows, and queues a message when one has changed for better or worse. */
@Injectable()
export class Watcher implements OnApplicationBootstrap {
  private readonly logger = new Logger('Notifications');
  private readonly failedAt = new Map<string, number>();

  constructor(
    private readonly dataSource: DataSource,
    private readonly config: Config,
    private readonly queue: JobQueue,
    private readonly store: ClusterStore,
    private readonly compute: Compute,
    private readonly planner: Planner,
    private readonly deliveries: Deliveries,
  ) {}

  onApplicationBootstrap(): void {
    this.queue.poll(() => this.checkDue(), POLL_MS);
  }

  /** Takes the present state of clusters that nobody has followed so far as known, so that only what follows is news. */
  async beginWith(names: string[] | null): Promise<void> {
    const query = `${WATCHED} WHERE NOT ${IS_FOLLOWED} AND ($1::text[] IS NULL OR seen.name = ANY($1))`;
    for (const cluster of await this.dataSource.query<Watched[]>(query, [names]))
      await this.check(cluster, true);
  }

  private async checkDue(): Promise<void> {
    const query = `${WATCHED} WHERE ${IS_FOLLOWED} AND (watch.fingerprint IS DISTINCT FROM seen.fingerprint OR due_at <= $1)
      ORDER BY watch.fingerprint IS NOT DISTINCT FROM seen.fingerprint, due_at LIMIT 50`;
    for (const cluster of await this.dataSource.query<Watched[]>(query, [new Date()])) {
      if (this.queue.stopping.aborted) return;
      // Whoever has just added a cluster has seen how it stands.
      const isNew = cluster.version === null && cluster.revision === 1;
      if (Date.now() - (this.failedAt.get(cluster.id) ?? 0) > RETRY_MS) await this.check(cluster, isNew);
    }
  }

  private async check(cluster: Watched, isSilent: boolean): Promise<void> {
    const { id, name, version, fingerprint } = cluster;
    try {
      const alerts = await this.alertsOf(cluster);
      const now = Date.now();
      const { news, announced, dueAt } = newsOf(isSilent ? {} : (cluster.announced ?? {}), alerts, now);
      const values = [id, version ?? 0, fingerprint, new Date(Math.min(dueAt, now + RECHECK_MS)), announced];
      await this.dataSource.transaction(async (manager: EntityManager) => {
        const isFirst = (await manager.query<unknown[]>(SAVE, values)).length > 0;
        if (isFirst && !isSilent && news.length > 0)
          await this.deliveries.enqueue(manager, this.messageOf(name, news));
      });
      this.failedAt.delete(id);
    } catch (error) {
      this.failedAt.set(id, Date.now());
      this.logger.warn(`${name} could not be checked: ${(error as Error).message}`);
    }
  }

  private async alertsOf({
    name,
    staleSince,
    syncFailure,
    missedId,
    missedSummary,
  }: Watched): Promise<Alerts> {
    const stored = await this.store.read(name, { evenLocked: true });
    const { grade, notSurvived, label, message } = (await this.planner.baseline(stored)).verdict;
    const { resources, rules } = await this.compute.run('standingAlerts', stored, undefined);
    const staleness = `Its data is from ${staleSince?.toUTCString()}. ${syncFailure ?? 'No sync or upload has come since.'}`;
    return {
      // A worse grade outweighs any number of failures.
      verdict: {
        level: gradeSchema.options.indexOf(grade) * 1000 + notSurvived,
        subjects: [],
        message: `${label}. ${message}`,
      },
      resources,
      rules,
      stale: {
        level: Number(staleSince !== null),
        subjects: [],
        message: staleSince ? staleness : 'Its data is fresh again.',
      },
      prediction: {
        level: 0,
        subjects: missedId ? [missedId] : [],
        message: `The cluster did not do what Berth predicted after: ${missedSummary}.`,
      },
    };
  }

  private messageOf(cluster: string, news: News[]): Message {
    const { trend, page } = news.find((each) => each.trend === 'worse') ?? news[0]!;
    return {
      id: randomUUID(),
      cluster,
      event: trend,
      title: trend === 'worse' ? `${cluster} needs attention` : `${cluster} has improved`,
      message: news.map(({ message }) => message).join('\n'),
      link: `${this.config.origin()}/clusters/${cluster}${page}`,
      changes: news.map(({ kind, trend, message }) => ({ kind, trend, message })),
    };
  }
}
