import { LIMITS, nameSchema, proxmoxNodeNameSchema, type Replica } from '@berth/model';
import { groupBy, memoize, sortBy, uniqBy } from 'es-toolkit';
import { z } from 'zod';
import { figure, parseOrReport, word } from '../status/fields';
import type { FactReader, Facts } from './facts';
import { isOn } from './records';
import { longestInterval } from './schedule';

const node = word(proxmoxNodeNameSchema);
const jobId = z.string().regex(/^\d+-\d+$/, 'write it as 100-0');
const LAST_SECOND = 2 ** 37;

const jobsSchema = z
  .array(
    z.object({
      id: jobId,
      target: node,
      source: node.optional(),
      schedule: word(nameSchema).default('*/15'),
      disable: z.unknown().optional(),
      remove_job: z.unknown().optional(),
    }),
  )
  .max(LIMITS.resources);

const statesSchema = z.array(
  z.object({
    id: jobId,
    last_sync: figure(z.number().min(0).max(LAST_SECOND)),
    fail_count: figure(z.number()),
  }),
);

export const readJobs: FactReader = (facts, data, { report, at }) => {
  facts.jobs = parseOrReport(jobsSchema, data, 'The list of replication jobs', report, at)
    ?.filter(({ remove_job }) => remove_job === undefined)
    .map(({ id, source, target, schedule, disable }) => {
      return { id, vmid: id.split('-')[0]!, source, target, schedule, disabled: isOn(disable) };
    });
};

export const readJobStates: FactReader = ({ jobStates }, data, { report, at }) => {
  for (const state of parseOrReport(statesSchema, data, 'The list of replication jobs', report, at) ?? [])
    jobStates.set(state.id, { lastSync: state.last_sync ?? 0, failing: (state.fail_count ?? 0) > 0 });
};

/** Gives the replicas of a guest, from the node that holds its volumes and the replicas known before. */
export function replicaFinder({
  jobs,
  jobStates,
}: Facts): (vmid: string, home: string, known: Replica[]) => Replica[] {
  if (!jobs) return (_, home, known) => known.filter(({ node }) => node !== home);
  const jobsByGuest = groupBy(jobs, ({ vmid }) => vmid);
  const intervalOf = memoize(longestInterval);
  return (vmid, home, known) => {
    const replicas = (jobsByGuest[vmid] ?? []).flatMap(({ id, source, target, schedule, disabled }) => {
      // After a recovery onto the target, the job turns round only when it next runs.
      const node = target === home ? source : target;
      const state = jobStates.get(id);
      if (node === undefined || node === home || state?.lastSync === 0) return [];
      const before = known.find((replica) => replica.node === node)?.stale;
      const stale = state
        ? (disabled || state.failing) && { lastSync: new Date(state.lastSync * 1000).toISOString() }
        : (before ?? (disabled && { lastSync: null }));
      return [{ node, schedule, longestInterval: intervalOf(schedule), ...(stale && { stale }) }];
    });
    return uniqBy(sortBy(replicas, ['node']), ({ node }) => node);
  };
}
