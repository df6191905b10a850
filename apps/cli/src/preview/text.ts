import { changedPlaces, type Simulation } from '@berth/engine';
import { countOf, leftBehind, listOf, type Place, type StepResult } from '@berth/model';
import { isEqual } from 'es-toolkit';
import { block, table } from '../terminal';
import { conflictLine, labeller, sentences, troubleLine, TROUBLES, type Label } from '../wording';
import type { TypedChange } from './options';
import { explanationTable, loadTable, motionTable, movesTable, promotionTable } from './tables';

export interface ShownStep {
  typed: TypedChange[];
  result: StepResult;
  before: Simulation;
  after: Simulation;
}

export function describeSteps(steps: ShownStep[]): string[] {
  if (steps.length === 1) return describeStep(steps[0]!, '');
  const [{ before }, { after }] = [steps[0]!, steps.at(-1)!];
  const label = labeller(after.cluster);
  const rows = differences(before, after).map(([id, was, is]) => [label(id), placeText(was), placeText(is)]);
  return [
    ...steps.flatMap((step, i) => ['', ...describeStep(step, `Step ${i + 1}, `)]).slice(1),
    ...block('Not as at the start', table(['RESOURCE', 'BEFORE', 'AFTER'], rows)),
  ];
}

function describeStep(step: ShownStep, prefix: string): string[] {
  const { typed, result, after } = step;
  const label = labeller(after.cluster);
  const words = typed.map(({ option, value }) => `--${option} ${value}`.trim()).join(' ') || 'No changes';
  const { moves, laterMoves = [], troubles, refusedMoves, refusedEdits, conflicts, unsupported } = result;
  const { failedMoves = [], hazards, assumptions } = result;
  const refusals = refusedMoves.map(
    ({ resource, node, blockers }) => `${label(resource)} cannot move to ${node}. ${sentences(blockers)}`,
  );
  return [
    `${prefix}${words}: ${summary(result)}`,
    ...block(
      'Berth does not model this, so the result may be wrong',
      unsupported.map(({ message }) => message),
    ),
    ...block(
      'Hazards',
      hazards.map(({ message }) => message),
    ),
    ...block('Moves', movesTable(moves, label)),
    ...block('Moves that fail', movesTable(failedMoves, label, 'The move fails')),
    ...block('Moves in a further run', movesTable(laterMoves, label)),
    ...block('Other changes', table(['RESOURCE', 'BEFORE', 'AFTER'], otherChanges(step, label))),
    ...block(
      'Trouble',
      troubles.map((trouble) => troubleLine(trouble, label)),
    ),
    ...block('Refused', [...refusals, ...refusedEdits.map(({ message }) => message)]),
    ...block('Dropped rules', conflicts.map(conflictLine)),
    ...block('Guests outside HA, which nothing moves', guestsLeft(step, label)),
    ...block(
      'Assumed',
      assumptions.map(({ message }) => message),
    ),
    ...block('Nodes afterwards', loadTable(result.loads ?? [], after.cluster)),
    ...block('Placement', placementTable(result, label)),
    ...Object.values(result.explanations ?? {}).flatMap((explanation) => [
      ...block(`${label(explanation.resource)}: ${explanation.summary}`, explanationTable(explanation)),
      ...block(`Promoting ${explanation.resource}`, promotionTable(explanation)),
    ]),
    ...Object.entries(result.motion ?? {}).flatMap(([id, nodes]) =>
      block(`Moving ${label(id)} by hand`, motionTable(nodes)),
    ),
  ];
}

function summary(result: StepResult): string {
  const {
    quorate,
    settles,
    moves,
    failedMoves = [],
    retrying = [],
    troubles,
    droppedRules,
    refusedMoves,
  } = result;
  const facts = [
    quorate ? '' : 'quorum is lost',
    settles ? '' : 'the cluster never settles',
    moves.length === 0 ? 'nothing moves' : countOf(moves.length, 'move'),
    failedMoves.length === 0 ? '' : `${countOf(failedMoves.length, 'move')} failed`,
    retrying.length === 0 ? '' : `${retrying.length} retried for ever`,
    ...Object.entries(TROUBLES).map(([kind, words]) => {
      const { length } = troubles.filter((trouble) => trouble.kind === kind);
      return length === 0 ? '' : `${length} ${words}`;
    }),
    refusedMoves.length === 0 ? '' : `${countOf(refusedMoves.length, 'move')} refused`,
    droppedRules.length === 0 ? '' : `${countOf(droppedRules.length, 'rule')} dropped`,
    result.assumptions.some(({ unchecked }) => unchecked) ? 'not checked whether the guests run' : '',
  ];
  return `${facts.filter(Boolean).join(', ')}.`;
}

/** Starts, stops, promotions and lost instances: whatever changes without being a move or a trouble. */
function otherChanges({ result, before, after }: ShownStep, label: Label): string[][] {
  const troubled = new Set(result.troubles.map(({ resource }) => resource));
  const moved = new Set(result.moves.map(({ resource }) => resource));
  const onlyMoved = (id: string, was: Place, is: Place): boolean =>
    moved.has(id) &&
    was.state === is.state &&
    was.nodes.length === is.nodes.length &&
    isEqual(was.promoted, is.promoted);
  return differences(before, after)
    .filter(([id, was, is]) => !troubled.has(id) && !onlyMoved(id, was, is))
    .map(([id, was, is]) => [label(id), placeText(was), placeText(is)]);
}

function differences(before: Simulation, after: Simulation): [id: string, was: Place, is: Place][] {
  const earlier = before.placement();
  return Object.entries(changedPlaces(earlier, after.placement())).map(([id, place]) => [
    id,
    Object.hasOwn(earlier, id) ? earlier[id]! : { state: 'stopped', nodes: [] },
    place,
  ]);
}

function placeText({ state, nodes, promoted = [] }: Place): string {
  const where = nodes.length > 0 ? ` on ${listOf(nodes, Infinity)}` : '';
  return `${state}${where}${promoted.length > 0 ? `, promoted on ${listOf(promoted, Infinity)}` : ''}`;
}

function placementTable({ placement = {} }: StepResult, label: Label): string[] {
  return table(
    ['RESOURCE', 'PLACE'],
    Object.entries(placement).map(([id, place]) => [label(id), placeText(place)]),
  );
}

function guestsLeft({ before, after }: ShownStep, label: Label): string[] {
  return leftBehind(before, after).map(
    ({ node, isDown, guests }) =>
      `${isDown ? 'Down with' : 'Still on'} ${node}: ${listOf(guests.map(label), Infinity)}`,
  );
}
