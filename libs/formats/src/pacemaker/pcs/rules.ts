import {
  formatScore,
  INFINITY,
  isPromotable,
  MASK,
  pacemakerRuleMembers,
  type Clause,
  type PacemakerCluster,
  type PacemakerResource,
  type PacemakerRule,
  type ResourceHistory,
  type ResourceSet,
  type ScoredLocation,
} from '@berth/model';
import { countBy, maxBy, omit, once } from 'es-toolkit';
import { writeRule } from '../write/rules';
import type { Writer } from '../write/writer';
import { cibadmin, isPlainWord, NoCommand, pairs, type Command } from './shell';

/** Creates rules, with pcs wherever its releases agree and leave the other rules alone. */
export class RuleCommands {
  private readonly resources: Map<string, PacemakerResource>;
  private readonly subjects = once(() => countBy(this.after.rules.filter(isEnabled), subjectOf));

  constructor(
    private readonly before: PacemakerCluster,
    private readonly after: PacemakerCluster,
    private readonly writer: Writer,
  ) {
    this.resources = new Map(after.resources.map((resource) => [resource.id, resource]));
  }

  create(rule: PacemakerRule): Command[] {
    if (rule.kept?.children?.some((xml) => xml.includes(MASK)))
      throw new NoCommand(`${rule.id} has XML with hidden values, which would be lost`);
    const words = this.manualMove(rule) ?? this.constraint(rule);
    if (words) return [['pcs', ...words]];
    return writeRule(this.writer, rule).map((xml) => cibadmin('create constraints', omit(xml, ['comments'])));
  }

  /** The ids of the rules that creating this one deletes by itself. */
  supersededBy(rule: PacemakerRule): string[] {
    const isMove = this.manualMove(rule)?.includes('move-with-constraint');
    return isMove ? [rule.id, banId(rule as ScoredLocation)] : [];
  }

  private manualMove(rule: PacemakerRule): Command | undefined {
    if (rule.type !== 'scored-location' || rule.discovery || rule.kept) return undefined;
    const { id, node, score, role } = rule;
    const resource = this.resources.get(rule.resource!);
    if (!resource || !this.isPlain(resource.id) || !this.after.nodes.some(({ name }) => name === node))
      return undefined;
    if (role !== (isPromotable(resource) ? 'Promoted' : 'Started')) return undefined;
    const words = [resource.id, node, role === 'Promoted' && '--promoted'];
    if (score === -INFINITY && id === banId(rule)) return ['resource', 'ban', ...words];
    const liftsBan = this.after.rules.some((other) => other.enabled && other.id === banId(rule));
    const isMove = score === INFINITY && id === `cli-prefer-${resource.id}` && !liftsBan;
    return isMove && this.canLeave(resource, node!)
      ? ['resource', 'move-with-constraint', ...words]
      : undefined;
  }

  /** pcs refuses to move what is there already, or in several places. */
  private canLeave(resource: PacemakerResource, node: string): boolean {
    if (resource.kind === 'bundle' || (resource.kind === 'clone' && !isPromotable(resource))) return false;
    const isInside = (id: string | undefined): boolean =>
      id !== undefined && (id === resource.id || isInside(this.resources.get(id)?.parent));
    const history = this.before.resources.flatMap(({ id, history }) => (isInside(id) ? history : []));
    const nodes = new Set(
      history.filter(isPromotable(resource) ? mayBePromoted : mayRun).map(({ node }) => node),
    );
    return nodes.size <= 1 && !nodes.has(node);
  }

  private constraint(rule: PacemakerRule): Command | undefined {
    const members = rule.sets?.flatMap(({ resources }) => resources) ?? pacemakerRuleMembers(rule);
    const parents = members.map((id) => this.resources.get(id)?.parent ?? id);
    // pcs takes a rule on the same resources for a duplicate, and refuses it or replaces the other.
    const isUnique = this.subjects()[subjectOf(rule)] === 1 && new Set(parents).size === parents.length;
    if (!isUnique || rule.kept || members.length === 0 || !members.every((id) => this.isPlain(id)))
      return undefined;
    const words = constraintWords(rule);
    return words && ['constraint', ...words];
  }

  /** A resource that pcs takes as the subject of a rule: no tag or template, and nothing inside a clone. */
  private isPlain(id: string): boolean {
    const resource = this.resources.get(id);
    if (!resource || resource.kind === 'template' || !isPlainWord(id)) return false;
    const parent = this.resources.get(resource.parent!);
    return !parent || (parent.kind === 'group' && parent.parent === undefined);
  }
}

const isEnabled = ({ enabled }: PacemakerRule): boolean => enabled;

const banId = ({ resource, node }: ScoredLocation): string => `cli-ban-${resource}-on-${node}`;

function subjectOf(rule: PacemakerRule): string {
  const node = rule.type === 'scored-location' ? rule.node : undefined;
  return [rule.type, node, ...pacemakerRuleMembers(rule).sort()].join(' ');
}

const [NOT_RUNNING, PROMOTED] = [7, 8];

function mayRun({ operations }: ResourceHistory): boolean {
  const last = maxBy(operations, ({ call }) => call);
  return last !== undefined && !(last.code === (last.name === 'stop' ? 0 : NOT_RUNNING) && !last.interval);
}

function mayBePromoted({ operations }: ResourceHistory): boolean {
  return operations.some(({ name, code }) => name === 'promote' || code >= PROMOTED);
}

function constraintWords(rule: PacemakerRule): Command | undefined {
  const id = `id=${rule.id}`;
  if (rule.sets?.some(({ ordering, kind, score }) => (ordering ?? kind ?? score) !== undefined))
    return undefined;
  const sets = rule.sets && [...rule.sets.flatMap(setWords), 'setoptions'];
  switch (rule.type) {
    case 'scored-location':
      return locationWords(rule);
    case 'scored-colocation': {
      const { resource, role, with: leader, withRole, nodeAttribute, influence } = rule;
      if (influence !== undefined || (sets && (nodeAttribute ?? role ?? withRole))) return undefined;
      const options = pairs({ score: formatScore(rule.score), 'node-attribute': nodeAttribute });
      return ['colocation', ...(sets ?? ['add', role, resource, 'with', withRole, leader]), ...options, id];
    }
    case 'order': {
      const { first, second, firstAction = 'start', secondAction = firstAction, kind, symmetrical } = rule;
      if (rule.requireAll !== undefined || kind === 'Serialize') return undefined;
      const sides = sets ?? [firstAction, first, 'then', secondAction, second];
      return ['order', ...sides, ...pairs({ kind, symmetrical }), id];
    }
    case 'ticket': {
      const { ticket, role, resource, lossPolicy } = rule;
      if (!/^[a-z\d][a-z\d-]*$/i.test(ticket) || (sets && role)) return undefined;
      const subject = sets ? [...sets, `ticket=${ticket}`] : ['add', ticket, role, resource];
      return ['ticket', ...subject, ...pairs({ 'loss-policy': lossPolicy }), id];
    }
  }
}

function setWords({ resources, sequential, requireAll, role, action }: ResourceSet): string[] {
  return ['set', ...resources, ...pairs({ sequential, 'require-all': requireAll, role, action })];
}

function locationWords(rule: ScoredLocation): Command | undefined {
  const { id, resource, node, score = 0, clauses } = rule;
  if (rule.sets || rule.role) return undefined;
  const discovery = pairs({ 'resource-discovery': rule.discovery });
  if (!clauses) return ['location', 'add', id, resource, node, formatScore(score), ...discovery];
  const words = clauses.length === 1 ? clauseWords(clauses[0]!) : undefined;
  return words && ['location', resource, 'rule', `constraint-id=${id}`, ...discovery, ...words];
}

/** Only tests of attributes against plain words. The releases differ on dates, spaces and brackets. */
function clauseWords({ score, scoreAttribute, role, when }: Clause): string[] | undefined {
  if (role && role !== 'Promoted' && role !== 'Unpromoted') return undefined;
  const words = pairs({
    role,
    score: score === undefined ? score : formatScore(score),
    'score-attribute': scoreAttribute,
  });
  for (const [index, test] of when.of.entries()) {
    if (test.test !== 'attribute' || test.valueSource || !isPlainWord(test.attribute)) return undefined;
    const { attribute, operation, compareAs, value = '' } = test;
    if (index > 0) words.push(when.test === 'all' ? 'and' : 'or');
    if (operation.endsWith('defined')) words.push(operation, attribute);
    else if (!compareAs && isPlainWord(value)) words.push(attribute, operation, value);
    else if (compareAs && /^\d+$/.test(value)) words.push(attribute, operation, compareAs, value);
    else return undefined;
  }
  return words;
}
