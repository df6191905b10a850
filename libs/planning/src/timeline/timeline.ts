import { isQuiet, type SchedulerInput, type Timeline } from '@berth/model';
import { uniq } from 'es-toolkit';
import { decisionsFor, type Decided } from './decisions';
import { changesBetween, dcOf, newFailures } from './events';
import { lineageIn } from './lineage';

/** For each scheduler input, in order: what had changed, what the scheduler did about it, and why. */
export function timelineOf(inputs: SchedulerInput[]): Omit<Timeline, 'findings'> {
  const failuresSeen = new Set<string>();
  let decided: Decided | undefined;
  const transitions = inputs.map((input, i) => {
    const { file, at, cluster } = input;
    const lineage = lineageIn(cluster);
    const changes = i > 0 ? changesBetween(inputs[i - 1]!.cluster, cluster) : [];
    const events = [...newFailures(cluster, failuresSeen), ...changes].map(({ resources, ...event }) => ({
      ...event,
      concerns: uniq(resources.flatMap((id) => lineage(id))),
    }));
    decided = decisionsFor(input, lineage, decided);
    const { decisions, caveats } = decided;
    return {
      file,
      at: at.toISOString(),
      dc: dcOf(cluster),
      quiet: isQuiet(events, decisions),
      events,
      decisions,
      caveats,
    };
  });
  const resources = new Set<string>();
  for (const { cluster } of inputs) for (const { id } of cluster.resources) resources.add(id);
  return { resources: [...resources], transitions };
}
