import {
  formatScore,
  type Clause,
  type Condition,
  type PacemakerRule,
  type ResourceSet,
  type ScoredLocation,
  type Test,
} from '@berth/model';
import { pairs, type Command } from './shell';

/** The commands that create a rule, or undefined if pcs has no words for it. */
export function createRule(rule: PacemakerRule): Command[] | undefined {
  const id = `id=${rule.id}`;
  const sets = rule.sets?.flatMap(setWords);
  switch (rule.type) {
    case 'scored-location':
      return createLocation(rule);
    case 'scored-colocation': {
      const score = formatScore(rule.score);
      if (sets && rule.influence !== undefined) return undefined;
      if (sets) return [['constraint', 'colocation', ...sets, 'setoptions', id, `score=${score}`]];
      const options = pairs({ score, 'node-attribute': rule.nodeAttribute, influence: rule.influence });
      const sides = [rule.role, rule.resource, 'with', rule.withRole, rule.with];
      return [['constraint', 'colocation', 'add', ...sides, ...options, id]];
    }
    case 'order': {
      const options = pairs({
        kind: rule.kind,
        symmetrical: rule.symmetrical,
        'require-all': rule.requireAll,
      });
      const { first, second, firstAction = 'start', secondAction = firstAction } = rule;
      const sides = sets ? [...sets, 'setoptions'] : [firstAction, first, 'then', secondAction, second];
      return [['constraint', 'order', ...sides, ...options, id]];
    }
    case 'ticket': {
      const subject = sets
        ? [...sets, 'setoptions', `ticket=${rule.ticket}`]
        : ['add', rule.ticket, rule.role, rule.resource];
      return [['constraint', 'ticket', ...subject, ...pairs({ 'loss-policy': rule.lossPolicy }), id]];
    }
  }
}

function setWords({ resources, sequential, requireAll, role, action }: ResourceSet): string[] {
  return ['set', ...resources, ...pairs({ sequential, 'require-all': requireAll, role, action })];
}

function createLocation(rule: ScoredLocation): Command[] | undefined {
  const { id, node, score = 0, clauses, role } = rule;
  if (rule.sets || (role && !clauses) || (clauses && clauses.length > 1)) return undefined;
  const subject = rule.resource ?? `regexp%${rule.pattern}`;
  const discovery = pairs({ 'resource-discovery': rule.discovery });
  if (!clauses)
    return [['constraint', 'location', 'add', id, subject, node, formatScore(score), ...discovery]];
  const words = clauseWords(clauses[0]!);
  return (
    words && [['constraint', 'location', subject, 'rule', `constraint-id=${id}`, ...discovery, ...words]]
  );
}

function clauseWords({ score, scoreAttribute, role, when }: Clause): string[] | undefined {
  const words = conditionWords(when);
  if (words.includes(undefined)) return undefined;
  const scoring = {
    role,
    score: score === undefined ? score : formatScore(score),
    'score-attribute': scoreAttribute,
  };
  return [...pairs(scoring), ...(words as string[])];
}

/** An undefined word stands for a test that pcs cannot write. */
function conditionWords({ test, of }: Condition): (string | undefined)[] {
  const joint = test === 'all' ? 'and' : 'or';
  return of.flatMap((child, index) => [
    ...(index > 0 ? [joint] : []),
    ...('of' in child ? ['(', ...conditionWords(child), ')'] : testWords(child)),
  ]);
}

function testWords(test: Test): (string | undefined)[] {
  if (test.test === 'attribute') {
    const { attribute, operation, compareAs, value, valueSource = 'literal' } = test;
    if (operation === 'defined' || operation === 'not_defined') return [operation, attribute];
    return [
      attribute,
      operation,
      ...(compareAs ? [compareAs] : []),
      valueSource === 'literal' ? value : undefined,
    ];
  }
  if (test.test !== 'date') return [undefined];
  const { operation, start, end, duration, calendar = {} } = test;
  if (operation === 'date_spec') return ['date-spec', ...pairs(calendar)];
  if (operation === 'gt' || operation === 'lt') return ['date', operation, operation === 'gt' ? start : end];
  if (duration?.days || duration?.minutes || duration?.seconds) return [undefined];
  return ['date', 'in_range', start, 'to', ...(duration && !end ? ['duration', ...pairs(duration)] : [end])];
}
