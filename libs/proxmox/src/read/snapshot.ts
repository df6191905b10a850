import { listOf, type Finding, type ProxmoxCluster } from '@berth/model';
import { mapValues } from 'es-toolkit';
import type { Endpoint } from '../client/endpoint';
import { LiveFailure } from '../client/failure';
import { NodeClient, type ClientLimits } from '../client/node-client';
import type { RefreshContext } from '../facts/schedule';
import { TOPIC_PRIVILEGES } from '../facts/sources';
import { clusterOf } from './cluster-of';
import { Privileges } from './privileges';
import { releaseOf, type Release } from './release';
import {
  fetchReplies,
  masterSchema,
  membershipSchema,
  parseReplies,
  type RawReplies,
  versionSchema,
  type Configuration,
  type Membership,
} from './replies';

const ACL_NOT_READ: Finding = {
  severity: 'warning',
  code: 'acl-not-read',
  message:
    'Berth cannot read the access control list, so it cannot tell whether NoAccess hides guests from it. ' +
    'Give the token Sys.Audit on /access.',
};

export interface Source extends Endpoint {
  /** The name that the cluster gave before. A node of any other is not read. */
  clusterName?: string | null;
}

/** One whole, successful read of a live cluster. */
export interface Snapshot {
  startedAt: Date;
  address: string;
  /** Null on a lone host. */
  clusterName: string | null;
  release: Release;
  may: { editHa: boolean; editOptions: boolean };
  cluster: ProxmoxCluster;
  findings: Finding[];
  configuration: Configuration;
  /** The node that runs the HA manager, if one does. */
  master: string | undefined;
  /** The privileges without which some facts about the guests cannot be read. */
  lacking: RefreshContext['lacking'];
}

/** What a node said of its cluster, with the long replies still as text. */
export interface RawSnapshot {
  membership: Membership;
  replies: RawReplies;
}

export type ParsedSnapshot = Pick<Snapshot, 'cluster' | 'findings' | 'configuration' | 'master'>;

/** The part of a read that takes time in proportion to the cluster. It does no I/O. */
export function parseSnapshot({ membership, replies }: RawSnapshot): ParsedSnapshot {
  const parsed = parseReplies(replies);
  const { options, resources, rules, groups } = parsed;
  return {
    ...clusterOf(membership, parsed),
    configuration: { options, resources, rules, groups },
    master: masterSchema.safeParse(parsed.managerStatus).data,
  };
}

/** Calls `parseSnapshot`, on whichever thread. */
type Parse = (answers: RawSnapshot) => ParsedSnapshot | Promise<ParsedSnapshot>;

/** Reads the cluster through the first of its nodes that can give all of it. */
export async function readSnapshot(
  source: Source,
  limits?: ClientLimits,
  parse: Parse = parseSnapshot,
): Promise<Snapshot> {
  const failures: LiveFailure[] = [];
  for (const address of source.addresses) {
    const client = new NodeClient(address, source, limits);
    try {
      return await readThrough(client, source, parse);
    } catch (error) {
      if (!(error instanceof LiveFailure)) throw error;
      failures.push(error);
    } finally {
      await client.close();
    }
  }
  // What a node said tells more than the silence of another.
  const { code } = failures.find((failure) => failure.code !== 'unreachable') ?? failures[0]!;
  throw new LiveFailure(code, [...new Set(failures.map(({ message }) => message))].join(' '));
}

async function readThrough(client: NodeClient, source: Source, parse: Parse): Promise<Snapshot> {
  const startedAt = new Date();
  const privileges = await Privileges.read(client);
  privileges.requireAudit(source.token.id);

  const [{ version }, membership] = await Promise.all([
    client.get('/version', versionSchema),
    client.get('/cluster/status', membershipSchema),
  ]);
  const clusterName = verifiedName(client.host, membership, source.clusterName);
  const replies = await fetchReplies(client, clusterName !== null);
  const contents = await parse({ membership, replies });
  return {
    startedAt,
    address: client.address,
    clusterName,
    release: releaseOf(version, contents.configuration),
    may: { editHa: privileges.holds('Sys.Console'), editOptions: privileges.holds('Sys.Modify') },
    lacking: mapValues(TOPIC_PRIVILEGES, (needed) => privileges.lackingBelow(...needed!)),
    ...contents,
    findings: [...contents.findings, ...(privileges.isComplete ? [] : [ACL_NOT_READ])],
  };
}

/** The cluster's name, if the node can speak for the cluster that was asked for. */
function verifiedName(host: string, membership: Membership, expected?: string | null): string | null {
  const cluster = membership.find(({ type }) => type === 'cluster');
  if (expected && cluster?.name !== expected) {
    const actual = cluster ? `the cluster ${cluster.name}` : 'no cluster';
    throw new LiveFailure('other-cluster', `${host} belongs to ${actual}, not to ${expected}.`);
  }
  // A node that is cut off sees the others as dead, while they may be running everything.
  if (cluster?.quorate === false) {
    const seen = membership.filter(({ online }) => online).map(({ name }) => name);
    throw new LiveFailure('no-quorum', `${host} has no quorum, and sees only ${listOf(seen) || 'itself'}.`);
  }
  return cluster?.name ?? null;
}
