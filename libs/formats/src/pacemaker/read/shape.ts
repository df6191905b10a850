import { pacemakerClusterSchema, pacemakerResourceSchema, type PacemakerCluster } from '@berth/model';
import { once } from 'es-toolkit';
import { z } from 'zod';
import type { Reader } from './reader';

/** Zod cannot compile the schema of blocks, since their conditions nest. Few resources have any. */
const plainResourceSchema = once(() => z.compile(pacemakerResourceSchema.omit({ blocks: true })));

/** Refuses a cluster that could not be stored. Each rule has been checked as it was read. */
export function checkShape(reader: Reader, cluster: PacemakerCluster): void {
  const resources = cluster.resources.filter(
    (one) => one.blocks ?? !plainResourceSchema().safeParse(one).success,
  );
  const issue = pacemakerClusterSchema.safeParse({ ...cluster, resources, rules: [] }).error?.issues[0];
  if (!issue) return;
  const [list, index, ...rest] = issue.path;
  const name = list === 'nodes' ? cluster.nodes[Number(index)]?.name : resources[Number(index)]?.id;
  const place = name === undefined ? issue.path : [name.slice(0, 64), ...rest];
  throw reader.refusal(`${[...place, issue.message].join(': ')}.`);
}
