import { countOf, listOf, type Edit, type Rule } from '@berth/model';
import { difference, isEqual, union } from 'es-toolkit';
import { movesTable } from '../preview/tables';
import { block } from '../terminal';
import { conflictLine, labeller, troubleLine } from '../wording';
import type { Plan } from './plan';

export function describePlan({ saved: { cluster, revision }, before, preview }: Plan): string[] {
  if (!preview) return [`${cluster} has these rules already, at revision ${revision}.`];
  const { result, impact, objection } = preview;
  const { diff, moves, failedMoves = [], actions = [], troubles, conflicts } = result;
  const label = labeller(before);
  const edits = diff?.rules ?? [];
  const moved = new Set(moves.map(({ resource }) => resource));
  const messages = (items: { message: string }[]): string[] => items.map(({ message }) => message);
  return [
    `Plan for ${cluster} at revision ${revision}: ${countOf(edits.length, 'rule')} to change, ${countOf(moves.length, 'move')}.`,
    ...block('Rules', edits.flatMap(describeEdit)),
    ...block('Berth does not model this, so the result may be wrong', messages(result.unsupported)),
    ...block('Moves', movesTable(moves, label)),
    ...block('Moves that fail', movesTable(failedMoves, label, 'The move fails')),
    ...block(
      'Other actions',
      actions
        .filter(({ resource, action }) => !moved.has(resource) || action === 'promote' || action === 'demote')
        .map(({ action, resource, node }) => `${action} ${resource} on ${node}`),
    ),
    ...block('Trouble', [
      ...messages(result.hazards),
      ...troubles.map((trouble) => troubleLine(trouble, label)),
    ]),
    ...block('Dropped rules', conflicts.map(conflictLine)),
    ...block('Assumed', messages(result.assumptions)),
    ...block('Resilience', [
      impact.message,
      ...impact.worse.map(({ nodes, effect }) => `Without ${listOf(nodes)}: ${effect}`),
    ]),
    ...block('Berth would refuse this', objection ? [objection.message] : []),
  ];
}

function describeEdit({ before, after }: Edit<Rule>): string[] {
  const [was, is]: Record<string, unknown>[] = [before ?? {}, after ?? {}];
  const { id, type } = (after ?? before)!;
  const keys = union(Object.keys(was!), Object.keys(is!)).filter(
    (key) => !['id', 'type', 'kept'].includes(key),
  );
  const lines = keys
    .filter((key) => !isEqual(was![key], is![key]))
    .map(
      (key) => `    ${key}: ${before && after ? change(was![key], is![key]) : text(is![key] ?? was![key])}`,
    );
  return [`${before ? (after ? '~' : '-') : '+'} ${id} (${type})`, ...lines];
}

const isWords = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

function change(was: unknown, is: unknown): string {
  const members =
    isWords(was) && isWords(is)
      ? [...difference(is, was).map((id) => `+${id}`), ...difference(was, is).map((id) => `-${id}`)]
      : [];
  return members.join(' ') || `${text(was)} -> ${text(is)}`;
}

function text(value: unknown): string {
  if (value === undefined) return 'none';
  return typeof value === 'string' ? value : isWords(value) ? value.join(', ') : JSON.stringify(value);
}
