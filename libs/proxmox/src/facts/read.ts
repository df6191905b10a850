import { setTimeout as sleep } from 'node:timers/promises';
import { withFactReplies } from '@berth/formats';
import { Refusal, type ProxmoxCluster } from '@berth/model';
import { z } from 'zod';
import { LiveFailure } from '../client/failure';
import type { NodeClient } from '../client/node-client';
import { dataOf, type Reply } from '../client/reply';
import type { DueSource, FactLog } from './schedule';
import { configPath, keyOfSource, type FactRequest } from './sources';

const MOST_PROBLEMS_KEPT = 5;

/** What a source answered. A guest's configuration can hold secrets, so this is never stored. */
export interface FactReplies extends Omit<DueSource, 'requests'> {
  triedAt: number;
  replies: (Reply & Pick<FactRequest, 'guest'>)[];
  problems: string[];
}

interface Pace {
  /** Between two requests. */
  pauseMs: number;
  /** No further source is begun once this many requests are made, or this time has passed. */
  requests: number;
  ms: number;
}

/** Reads the first of the sources, one request at a time. A request that fails becomes a problem of its source. */
export async function fetchFacts(client: NodeClient, due: DueSource[], pace: Pace): Promise<FactReplies[]> {
  const deadline = Date.now() + pace.ms;
  const silentNodes = new Map<string | undefined, string>();
  const fetched: FactReplies[] = [];
  let count = 0;
  for (const { requests, ...source } of due) {
    count += requests.length;
    if (fetched.length > 0 && (count > pace.requests || Date.now() > deadline)) break;
    const result: FactReplies = { ...source, triedAt: Date.now(), replies: [], problems: [] };
    for (const { path, params, node, guest, isOptional } of requests) {
      const silence = silentNodes.get(node);
      if (silence !== undefined) {
        if (!result.problems.includes(silence)) result.problems.push(silence);
        continue;
      }
      try {
        result.replies.push({ ...(await client.fetch({ method: 'GET', path, params })), guest });
      } catch (error) {
        const { status, message } = error as LiveFailure;
        if (status === 501 && isOptional)
          result.replies.push({ host: client.host, path, text: '{"data":[]}' });
        // A guest that has just moved is read on its new node.
        else if (!guest || !message.includes('does not exist')) result.problems.push(message);
        if (status === undefined || status > 501) silentNodes.set(node, message);
      }
      if (pace.pauseMs > 0) await sleep(pace.pauseMs);
    }
    fetched.push(result);
  }
  return fetched;
}

/** The cluster with the facts that the replies hold. It keeps those of a source that cannot be read. */
export function withFetchedFacts(
  known: ProxmoxCluster,
  knownLog: FactLog,
  fetched: FactReplies[],
): { cluster: ProxmoxCluster; log: FactLog } {
  const guests = new Map([...known.resources, ...known.guests].map((guest) => [guest.id, guest]));
  // After a recovery, a guest's configuration is on another node than its local disks.
  const pathOf = ({ path, guest: id }: FactReplies['replies'][number]): string => {
    const guest = guests.get(id!);
    return guest ? configPath(guest, guest.hardware?.volumesOn ?? guest.node) : path;
  };
  let cluster = known;
  const log = { ...knownLog };
  for (const source of fetched) {
    const { topic, triedAt, replies, isPartial } = source;
    const problems = [...source.problems];
    let isRead = !isPartial && (problems.length === 0 || (topic === 'guests' && replies.length > 0));
    try {
      const entries = replies
        .filter(({ guest }) => guest === undefined || guests.has(guest))
        .map((reply) => [pathOf(reply), dataOf(reply, z.unknown())] as const);
      const read = withFactReplies(cluster, Object.fromEntries(entries));
      cluster = read.cluster;
      problems.push(...read.findings.map(({ file, message }) => `${file}: ${message}`));
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof LiveFailure)) throw error;
      problems.push(error.message);
      isRead = false;
    }
    const key = keyOfSource(source);
    const readAt = isRead ? triedAt : log[key]?.readAt;
    log[key] = { topic, readAt, triedAt, problems: problems.slice(0, MOST_PROBLEMS_KEPT) };
  }
  return { cluster, log };
}
