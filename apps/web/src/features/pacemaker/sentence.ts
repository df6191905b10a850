import {
  formatScore,
  INFINITY,
  isManualMove,
  listOf,
  type Condition,
  type DateTest,
  type PacemakerRule,
  type ResourceSet,
  type Role,
  type ScoredLocation,
  type Test,
} from '@berth/model';
import { upperFirst } from 'es-toolkit';

export const OPERATIONS = {
  eq: 'is',
  ne: 'is not',
  lt: 'is below',
  lte: 'is at most',
  gt: 'is above',
  gte: 'is at least',
  defined: 'is set',
  not_defined: 'is not set',
} as const;

/** A rule in one plain sentence. */
export function pacemakerRuleSentence(rule: PacemakerRule): string {
  return `${upperFirst(clauseOf(rule))}.${isManualMove(rule) ? ' Left by a manual move or ban.' : ''}`;
}

function clauseOf(rule: PacemakerRule): string {
  const sets = rule.sets?.map(setWords);
  switch (rule.type) {
    case 'scored-location':
      return locationWords(rule);
    case 'scored-colocation': {
      const { score, nodeAttribute } = rule;
      if (score === 0) return 'with a score of 0, this does nothing';
      const verb = Math.abs(score) === INFINITY ? 'keep' : 'prefer';
      const who = sets
        ? `${sets.join('; ')} ${score > 0 ? 'together' : 'apart'}`
        : `${inRole(rule.resource!, rule.role)} ${score > 0 ? 'with' : 'away from'} ${inRole(rule.with!, rule.withRole)}`;
      return `${verb} ${who}${nodeAttribute ? `, by ${nodeAttribute}` : ''}${weight(score)}`;
    }
    case 'order': {
      const { firstAction = 'start', secondAction = firstAction, kind = 'Mandatory' } = rule;
      const steps = rule.sets?.map(
        (set) => `${set.action ?? 'start'} ${setWords(set)}${set.sequential === false ? '' : ' in turn'}`,
      ) ?? [`${firstAction} ${rule.first}`, `${secondAction} ${rule.second}`];
      const ending = {
        Mandatory: '',
        Optional: ', if both happen anyway',
        Serialize: ', never at the same time',
      };
      return steps.join(', then ') + ending[kind];
    }
    case 'ticket':
      return `run ${sets?.join('; ') ?? inRole(rule.resource!, rule.role)} only with the ticket ${rule.ticket}`;
  }
}

function inRole(id: string, role: Role | undefined): string {
  return role && role !== 'Started' ? `the ${role.toLowerCase()} ${id}` : id;
}

function setWords({ resources, role }: ResourceSet): string {
  return inRole(listOf(resources), role);
}

function weight(score: number): string {
  return Math.abs(score) === INFINITY ? '' : ` (${formatScore(score)})`;
}

function locationWords({ resource, pattern, sets, node, score, clauses, role }: ScoredLocation): string {
  const matching = pattern?.startsWith('!')
    ? `whatever does not match ${pattern.slice(1)}`
    : `whatever matches ${pattern}`;
  const subject = resource ?? sets?.map(setWords).join('; ') ?? matching;
  const scored = (where: string, value: number, as: Role | undefined): string => {
    const who = inRole(subject, as);
    if (value === -INFINITY) return `never run ${who} on ${where}`;
    if (value === INFINITY) return `pin ${who} to ${where}`;
    return `${value < 0 ? 'steer' : 'draw'} ${who} ${value < 0 ? 'away from' : 'to'} ${where}${weight(value)}`;
  };
  if (!clauses) return scored(node!, score!, role);
  return clauses
    .map(({ when, score: value, scoreAttribute, role: as }) => {
      const where = `nodes where ${conditionWords(when)}`;
      return value === undefined
        ? `score ${where} by their ${scoreAttribute}, for ${inRole(subject, as)}`
        : scored(where, value, as);
    })
    .join('; ');
}

function conditionWords({ test, of }: Condition): string {
  return of
    .map((child) => ('of' in child ? `(${conditionWords(child)})` : testWords(child)))
    .join(test === 'all' ? ' and ' : ' or ');
}

function testWords(test: Test): string {
  if (test.test === 'date') return dateWords(test);
  if (test.test !== 'attribute') return `the ${test.test} matches`;
  const { attribute, operation, value = '', valueSource = 'literal' } = test;
  const wanted =
    valueSource === 'literal'
      ? value
      : `its ${valueSource === 'param' ? 'parameter' : 'meta attribute'} ${value}`;
  return `${attribute} ${OPERATIONS[operation]}${operation.endsWith('defined') ? '' : ` ${wanted}`}`;
}

function dateWords({ operation, start, end, duration, calendar = {} }: DateTest): string {
  if (operation === 'gt') return `it is after ${start}`;
  if (operation === 'lt') return `it is before ${end}`;
  if (operation === 'date_spec')
    return `the time is in ${listOf(Object.entries(calendar).map((range) => range.join(' ')))}`;
  const length = duration && listOf(Object.entries(duration).map(([unit, count]) => `${count} ${unit}`));
  return ['it is', start && `from ${start}`, end ? `until ${end}` : length && `for ${length}`]
    .filter(Boolean)
    .join(' ');
}
