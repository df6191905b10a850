import {
  blockSchema,
  pacemakerClusterSchema,
  pacemakerResourceSchema,
  type PacemakerCluster,
} from '@berth/model';
import { z } from 'zod';
import { AS_IS, compiledForMany } from './compiled';
import type { Reader } from './reader';

/** Conditions were checked as they were read. Without them, nothing nests. */
const blocks = z.array(blockSchema.extend({ when: z.unknown().optional() })).optional();
const resourceSchema = compiledForMany(() => pacemakerResourceSchema.extend({ blocks }));

/** Refuses a cluster that could not be stored. Each rule has been checked as it was read. */
export function checkShape(reader: Reader, cluster: PacemakerCluster): void {
  const schema = resourceSchema(cluster.resources.length);
  const resources = cluster.resources.filter((resource: unknown) => !schema.validate(resource, AS_IS));
  const issue = pacemakerClusterSchema.safeParse({ ...cluster, resources, rules: [] }, AS_IS).error
    ?.issues[0];
  if (!issue) return;
  const [list, index, ...rest] = issue.path;
  const name = list === 'nodes' ? cluster.nodes[Number(index)]?.name : resources[Number(index)]?.id;
  const place = name === undefined ? issue.path : [name.slice(0, 64), ...rest];
  throw reader.refusal(`${[...place, issue.message].join(': ')}.`);
}
