import {
  INFINITY,
  isPromotable,
  MASK,
  pacemakerRuleMembers,
  type PacemakerCluster,
  type PacemakerResource,
  type PacemakerRule,
  type ResourceHistory,
  type ScoredLocation,
} from '@berth/model';
import { countBy, maxBy, omit, once } from 'es-toolkit';
import { writeRule } from '../write/rules';
import type { Writer } from '../write/writer';
import { cibadmin, isPlainWord, NoCommand, type Command } from './shell';
import type { Tool } from './tool';

/** Creates rules, with the tool wherever that leaves the other rules alone. */
export class RuleCommands {
  private readonly resources: Map<string, PacemakerResource>;
  private readonly subjects = once(() => countBy(this.after.rules.filter(isEnabled), subjectOf));

  constructor(
    private readonly tool: Tool,
    private readonly before: PacemakerCluster,
    private readonly after: PacemakerCluster,
    private readonly writer: Writer,
  ) {
    this.resources = new Map(after.resources.map((resource) => [resource.id, resource]));
  }

  create(rule: PacemakerRule): Command[] {
    if (rule.kept?.children?.some((xml) => xml.includes(MASK)))
      throw new NoCommand(`${rule.id} has XML with hidden values, which would be lost`);
    const command = this.manualMove(rule) ?? this.constraint(rule);
    if (command) return [command];
    return writeRule(this.writer, rule).map((xml) => cibadmin('create constraints', omit(xml, ['comments'])));
  }

  /** The ids of the rules that creating this one deletes by itself. */
  supersededBy(rule: PacemakerRule): string[] {
    const isMove = rule.id.startsWith('cli-prefer-') && this.manualMove(rule);
    return isMove ? [rule.id, banId(rule as ScoredLocation)] : [];
  }

  private manualMove(rule: PacemakerRule): Command | undefined {
    if (rule.type !== 'scored-location' || rule.discovery || rule.kept) return undefined;
    const { id, node, score, role } = rule;
    const resource = this.resources.get(rule.resource!);
    if (!resource || !this.isPlain(resource.id) || !this.after.nodes.some(({ name }) => name === node))
      return undefined;
    if (role !== (isPromotable(resource) ? 'Promoted' : 'Started')) return undefined;
    const pin = (action: 'move' | 'ban'): Command | undefined =>
      this.tool.pin(action, resource.id, node!, role === 'Promoted');
    if (score === -INFINITY && id === banId(rule)) return pin('ban');
    const liftsBan = this.after.rules.some((other) => other.enabled && other.id === banId(rule));
    const isMove = score === INFINITY && id === `cli-prefer-${resource.id}` && !liftsBan;
    return isMove && this.canLeave(resource, node!) ? pin('move') : undefined;
  }

  /** Pacemaker refuses to move what is there already, or in several places. */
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
    return this.tool.createConstraint(rule);
  }

  /** A resource that a tool takes as the subject of a rule: no tag or template, and nothing inside a clone. */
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
