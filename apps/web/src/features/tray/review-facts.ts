import { diffClusters, type Manager, type Step, type StepResult } from '@berth/model';
import { upperFirst } from 'es-toolkit';
import { differencesIn, labelOf, MOVE_LOOKS, TROUBLE_LOOKS, type Preview } from '../../cluster';
import { describeChange } from '../../draft';

/** All that a review tells, one line for each fact. Two reviews with the same lines promise the same. */
export function reviewFacts(
  steps: readonly Step[],
  { results, snapshots }: Preview,
  manager: Manager,
): string[] {
  const [start, end] = [snapshots[0]!.cluster, snapshots.at(-1)!.cluster];
  const inSteps = results.flatMap((result, index) =>
    [
      ...steps[index]!.changes.map((change) => describeChange(change, manager)),
      ...outcomeFacts(result, (id) => labelOf(end, id)),
    ].map((fact) => (results.length > 1 ? `Step ${index + 1}: ${fact}` : fact)),
  );
  const differences = differencesIn(diffClusters(start, end)).flatMap(
    ({ noun, name, label = name, fields }) =>
      fields.map(
        ({ field, before, after }) =>
          `${upperFirst(noun)} ${label}, ${field}: ${before && after ? `${before} → ${after}` : (after ?? 'removed')}`,
      ),
  );
  return [...inSteps, ...differences];
}

function outcomeFacts(result: StepResult, nameOf: (id: string) => string): string[] {
  const { moves, failedMoves = [], laterMoves = [], actions = [], troubles } = result;
  return [
    ...(result.quorate ? [] : ['Quorum is lost']),
    ...[...moves, ...laterMoves].flatMap(({ resource, from, to, action, obstacles = [], warnings = [] }) => [
      `${nameOf(resource)} moves ${from} → ${to} (${MOVE_LOOKS[action].label.toLowerCase()})`,
      ...[...obstacles, ...warnings].map(({ message }) => message),
    ]),
    ...failedMoves.map(({ resource, to }) => `${nameOf(resource)} fails to move to ${to}`),
    ...actions.map(({ action, resource, node }) => `${upperFirst(action)} ${resource} on ${node}`),
    ...troubles.map(
      ({ resource, kind }) => `${nameOf(resource)}: ${TROUBLE_LOOKS[kind].label.toLowerCase()}`,
    ),
    ...[...result.hazards, ...result.conflicts, ...result.unsupported].map(({ message }) => message),
  ];
}
