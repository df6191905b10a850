import { z } from 'zod';
import type { NodeClient } from '../client/node-client';
import { LiveFailure } from '../client/failure';
import { dataOf, type Reply } from '../client/reply';
import { GROUPS_MIGRATED } from '../wire/wire-error';

// Only the frame of each reply is checked here. Fields come and go between releases.

const objectSchema = z.record(z.string(), z.unknown());
export type Entry = z.infer<typeof objectSchema>;

export const versionSchema = z.object({ version: z.string().regex(/^\d+\.\d+[\w.~+-]{0,32}$/) });

const flagSchema = z.coerce.number().transform(Boolean);

export const membershipSchema = z
  .array(
    z.looseObject({
      type: z.string(),
      name: z.string().regex(/^[\w.-]{1,256}$/),
      quorate: flagSchema.optional(),
      online: flagSchema.optional(),
    }),
  )
  .refine((entries) => entries.some(({ type }) => type === 'node'));
export type Membership = z.infer<typeof membershipSchema>;

export const masterSchema = z
  .object({ manager_status: z.object({ master_node: z.string() }) })
  .transform(({ manager_status }) => manager_status.master_node);

export const listSchema = z.array(objectSchema);

/** The rest of the reply can hold a proxy's password, and is dropped here. */
export const optionsSchema = z.object({
  crs: z.union([objectSchema, z.string()]).optional(),
  ha: z.union([objectSchema, z.string()]).optional(),
});

/** The HA configuration as the API gives it. A list is null where the cluster has no such thing. */
export interface Configuration {
  options: z.infer<typeof optionsSchema>;
  resources: Entry[];
  rules: Entry[] | null;
  groups: Entry[] | null;
}

export interface Replies extends Configuration {
  inventory: Entry[];
  managerStatus: Entry;
  voters: Entry[];
  quorumDevice: Entry;
}

/** Each is null where the cluster has no such thing. */
export type RawReplies = Record<'options' | 'resources' | 'inventory' | 'managerStatus', Reply> &
  Record<'rules' | 'groups' | 'voters' | 'quorumDevice', Reply | null>;

/** Asks only cluster-wide paths, since those of a node fail while it is offline. */
export async function fetchReplies(client: NodeClient, clustered: boolean): Promise<RawReplies> {
  const get = (path: string): Promise<Reply> => client.fetch({ method: 'GET', path });
  const [options, resources, rules, groups, inventory, managerStatus, voters, quorumDevice] =
    await Promise.all([
      get('/cluster/options'),
      get('/cluster/ha/resources'),
      get('/cluster/ha/rules').catch(nullIfAbsent),
      get('/cluster/ha/groups').catch(nullIfAbsent),
      get('/cluster/resources'),
      get('/cluster/ha/status/manager_status'),
      // Not /cluster/config/join, which fails if any node's name does not resolve.
      clustered ? get('/cluster/config/nodes') : null,
      clustered ? get('/cluster/config/qdevice').catch(nullIfAbsent) : null,
    ]);
  if (!rules && !groups)
    throw new LiveFailure('bad-reply', `${client.host} has neither HA rules nor groups.`);
  return { options, resources, rules, groups, inventory, managerStatus, voters, quorumDevice };
}

export function parseReplies(raw: RawReplies): Replies {
  const members = raw.voters ? dataOf(raw.voters, listSchema) : [];
  return {
    options: dataOf(raw.options, optionsSchema),
    resources: dataOf(raw.resources, listSchema),
    rules: raw.rules && dataOf(raw.rules, listSchema),
    groups: raw.groups && dataOf(raw.groups, listSchema),
    inventory: dataOf(raw.inventory, listSchema),
    managerStatus: dataOf(raw.managerStatus, objectSchema),
    voters: members.map(({ name, quorum_votes = 1 }) => ({ name, quorum_votes })),
    quorumDevice: (raw.quorumDevice && dataOf(raw.quorumDevice, objectSchema.nullable())) ?? {},
  };
}

/** Any other error fails the read: a list that could not be fetched is not an empty list. */
export function nullIfAbsent(error: unknown): null {
  const { status, message } = error as LiveFailure;
  if (status === 501 || message.includes(GROUPS_MIGRATED)) return null;
  throw error;
}
