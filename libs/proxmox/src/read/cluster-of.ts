import { importReplies } from '@berth/formats';
import {
  compareText,
  keyOf,
  MANAGER_STOPPED,
  Refusal,
  type Collection,
  type Finding,
  type ItemOf,
  type ProxmoxCluster,
} from '@berth/model';
import { isPlainObject, omit, sortBy } from 'es-toolkit';
import { z } from 'zod';
import { LiveFailure } from '../client/failure';
import type { Membership, Replies } from './replies';

/** Another node takes over from a dead manager after two minutes. */
const SILENT_SECONDS = 180;

const heartbeatsSchema = z.object({
  manager_status: z.object({ timestamp: z.number() }),
  lrm_status: z.record(z.string(), z.object({ timestamp: z.number().optional() })),
});

interface Reading {
  cluster: ProxmoxCluster;
  findings: Finding[];
}

/** The same state always gives the same cluster, in whatever order Proxmox lists it. */
export function clusterOf(membership: Membership, replies: Replies): Reading {
  const { cluster, findings } = read(membership, replies);
  const { options, nodes, resources, groups, guests } = cluster;
  const silence = managerSilence(replies);
  return {
    cluster: {
      ...cluster,
      options: {
        ...options,
        'use-location-rules': replies.rules !== null && options['use-location-rules'],
        ...(silence.length > 0 && { 'manager-stopped': true }),
      },
      nodes: byKey(nodes),
      resources: byKey(resources),
      groups: byKey(groups),
      guests: byKey(guests),
    },
    findings: [...findings, ...silence],
  };
}

function read(membership: Membership, replies: Replies): Reading {
  const { inventory, managerStatus } = replies.resources.length > 0 ? replies : withoutServices(replies);
  try {
    return importReplies({
      '/cluster/status': membership,
      '/cluster/resources': inventory,
      '/cluster/ha/status/manager_status': { manager_status: null, ...managerStatus },
      '/cluster/ha/resources': replies.resources,
      '/cluster/ha/rules': sortBy(replies.rules ?? [], ['order']),
      '/cluster/ha/groups': replies.groups ?? [],
      '/cluster/options': replies.options,
      '/cluster/config/nodes': replies.voters,
      '/cluster/config/qdevice': replies.quorumDevice,
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new LiveFailure('bad-reply', `Berth cannot read what the cluster answers. ${error.message}`);
  }
}

/** The status lags behind the removal of the last resource, and an import would take it for the list. */
function withoutServices({
  inventory,
  managerStatus,
}: Replies): Pick<Replies, 'inventory' | 'managerStatus'> {
  const status = isPlainObject(managerStatus.manager_status) ? managerStatus.manager_status : {};
  return {
    inventory: inventory.map((row) => (row.type === 'node' ? row : omit(row, ['hastate']))),
    managerStatus: { ...managerStatus, manager_status: { ...status, service_status: {} } },
  };
}

/** The manager's age is taken against the nodes' reports, since Berth's clock may differ from the cluster's. */
function managerSilence({ managerStatus, resources }: Replies): Finding[] {
  const { data } = heartbeatsSchema.safeParse(managerStatus);
  if (!data || resources.every(({ state }) => state === 'ignored')) return [];
  const latest = Math.max(...Object.values(data.lrm_status).map(({ timestamp }) => timestamp ?? 0));
  if (latest - data.manager_status.timestamp <= SILENT_SECONDS) return [];
  return [{ severity: 'warning', code: 'manager-silent', message: MANAGER_STOPPED.message }];
}

function byKey<Item extends ItemOf<Collection>>(items: Item[]): Item[] {
  return items.toSorted((a, b) => compareText(keyOf(a), keyOf(b)));
}
