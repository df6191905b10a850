import { listOf, type ProxmoxCluster } from '@berth/model';
import { groupBy, uniq } from 'es-toolkit';
import { z } from 'zod';
import { keyOfSource, sourcesOf, topicSchema, type FactSource, type Topic } from './sources';

const REFRESH_MS = 15 * 60_000;
const RETRY_MS = 5 * 60_000;
const MOST_PROBLEMS_SHOWN = 10;

/** How each source has fared, by its key. The facts themselves are in the cluster. */
export type FactLog = Record<string, LogEntry>;

export interface LogEntry {
  topic: Topic;
  /** Epoch milliseconds. */
  readAt?: number;
  triedAt?: number;
  problems: string[];
}

export interface DueSource extends FactSource {
  /** It asks only for the guests that are new. */
  isPartial?: true;
}

export interface RefreshContext {
  master: string | undefined;
  /** For each topic, the privileges that the token lacks for it. */
  lacking: Partial<Record<Topic, string[]>>;
  /** When this refresh began. No source is tried twice in one. */
  startedAt: number;
  /** Read everything again, however recently it was read. */
  isForced: boolean;
}

/** The sources to read now, and the log with an entry for each source that the cluster has. */
export function scheduleFacts(
  cluster: ProxmoxCluster,
  known: FactLog,
  { master, lacking, startedAt, isForced }: RefreshContext,
): { log: FactLog; due: DueSource[] } {
  const offline = new Set(cluster.nodes.filter(({ state }) => state === 'offline').map(({ name }) => name));
  const unread = new Set(
    [...cluster.resources, ...cluster.guests].flatMap((each) => (each.hardware ? [] : each.id)),
  );
  const log: FactLog = {};
  const due: DueSource[] = [];
  for (const source of sourcesOf(cluster, master)) {
    const { topic, node } = source;
    const key = keyOfSource(source);
    const { readAt, triedAt, problems } = (log[key] = known[key] ?? { topic, problems: [] });
    const missing = lacking[topic] ?? [];
    if (missing.length > 0 || (node !== undefined && offline.has(node))) {
      const cause = missing.length > 0 ? `The token lacks ${listOf(missing)}.` : `${node} is offline.`;
      log[key] = { topic, readAt, problems: [cause] };
      continue;
    }
    const followsNewGuests =
      topic === 'replication' && due.some(({ requests }) => requests.some(({ guest }) => unread.has(guest!)));
    if (triedAt !== undefined && triedAt >= startedAt && !followsNewGuests) continue;
    const dueAt = problems.length > 0 ? (triedAt ?? 0) + RETRY_MS : (readAt ?? 0) + REFRESH_MS;
    const newGuests = source.requests.filter(({ guest }) => unread.has(guest!));
    if (isForced || followsNewGuests || dueAt <= startedAt) due.push(source);
    else if (newGuests.length > 0 && problems.length === 0)
      due.push({ ...source, requests: newGuests, isPartial: true });
  }
  return { log, due };
}

export const factStatusSchema = z
  .object({
    topic: topicSchema,
    readAt: z.iso.datetime().nullable().describe('Of its oldest part. Null if a part has never been read.'),
    problems: z.array(z.string()).describe('Why it could not be read again, or not whole.'),
  })
  .meta({ id: 'FactStatus' });
export type FactStatus = z.infer<typeof factStatusSchema>;

export function statusOfFacts(log: FactLog): FactStatus[] {
  return Object.values(groupBy(Object.values(log), ({ topic }) => topic)).map((entries) => {
    const oldest = Math.min(...entries.map(({ readAt = 0 }) => readAt));
    return {
      topic: entries[0]!.topic,
      readAt: oldest === 0 ? null : new Date(oldest).toISOString(),
      problems: uniq(entries.flatMap(({ problems }) => problems)).slice(0, MOST_PROBLEMS_SHOWN),
    };
  });
}
