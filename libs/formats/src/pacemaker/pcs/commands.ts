import {
  diffClusters,
  isClusterProperty,
  pacemakerRuleMembers,
  type Change,
  type Edit,
  type PacemakerCluster,
  type PacemakerNode,
  type PacemakerOptions,
  type PacemakerRule,
  type PcsScript,
} from '@berth/model';
import { isEqual, omit } from 'es-toolkit';
import { refuseDanglingNames, withoutEmptyHolders } from '../loadable';
import { OPTION_SECTIONS } from '../vocabulary';
import { schemaOf, Writer } from '../write/writer';
import { element, type Element } from '../xml';
import { Hierarchy } from './hierarchy';
import { ResourceCommands } from './resources';
import { RuleCommands } from './rules';
import { NoCommand, shellLine, type Command } from './shell';
import { editValues, TypedValues } from './values';

/** One previewed step. */
export interface PcsStep {
  before: PacemakerCluster;
  after: PacemakerCluster;
  changes: readonly Change[];
}

/** What a step comes to: edits of the configuration, and what is done to the live cluster around them. */
interface StepCommands {
  /** A new node must have joined before its attributes can be set. */
  joins: Command[];
  edits: Command[];
  starts: Command[];
  last: Command[];
}

const PRIVATE_FOLDER = ['work=$(mktemp -d)', 'trap \'rm -r "$work"\' EXIT', 'cd "$work"'];

/**
 * The commands that take a cluster through these steps, as one shell command that ends at the first error.
 * Each step is made in a copy of the CIB and pushed at once, so that Pacemaker never acts on half of it.
 */
export function pcsScript(steps: readonly PcsStep[]): PcsScript {
  return script(() => chain(steps.map(commandsOf)));
}

/** The same for one step, but a single command needs no copy. */
export function pcsCommands(
  before: PacemakerCluster,
  after: PacemakerCluster,
  changes: readonly Change[],
): PcsScript {
  return script(() => {
    const step = commandsOf({ before, after, changes });
    const all = [...step.joins, ...step.edits, ...step.starts, ...step.last];
    return all.length === 1 ? shellLine(withOptionsFirst(all[0]!)) : chain([step]);
  });
}

/** Part of a draft is not what was reviewed, so there are commands for all of it or for none. */
function script(write: () => string): PcsScript {
  try {
    const command = write();
    return { commands: command ? [command] : [], notes: [] };
  } catch (error) {
    if (!(error instanceof NoCommand)) throw error;
    return {
      commands: [],
      notes: [`There are no commands, since ${error.message}. Export the CIB instead.`],
    };
  }
}

function chain(steps: StepCommands[]): string {
  const lines = steps
    .map(linesOf)
    .filter((step) => step.length > 0)
    .flatMap((step, index) => (index === 0 ? step : ['crm_resource --wait', ...step]));
  const needsCopy = steps.some(({ edits }) => edits.length > 0);
  return needsCopy ? `(\n${[...PRIVATE_FOLDER, ...lines].join(' &&\n')}\n)` : lines.join(' &&\n');
}

function linesOf({ joins, edits, starts, last }: StepCommands): string[] {
  if (edits.length === 0) return [...joins, ...starts, ...last].map(shellLine);
  return [
    ...joins.map(shellLine),
    'pcs cluster cib before.xml',
    'cp before.xml draft.xml',
    ...edits.map(inCopy),
    ...starts.map(shellLine),
    'pcs cluster cib-push draft.xml diff-against=before.xml',
    ...last.map(shellLine),
  ];
}

function inCopy(edit: Command): string {
  const [program, ...words] = withOptionsFirst(edit);
  return program === 'pcs'
    ? shellLine([program, '-f', 'draft.xml', ...words])
    : `CIB_file=draft.xml ${shellLine(edit)}`;
}

/** Without "--" before it, pcs would take a negative score for an option. */
function withOptionsFirst(command: Command): Command {
  const isNegative = command.some((word) => /^-(\d|INFINITY)/.test(word || ''));
  return isNegative ? command.toSpliced(1, 0, '--') : command;
}

function commandsOf({ changes, ...step }: PcsStep): StepCommands {
  refuseDanglingNames(step.after);
  const [before, after] = [withoutEmptyHolders(step.before), withoutEmptyHolders(step.after)];
  const nodes = diffClusters(before, after).nodes as Edit<PacemakerNode>[];
  const typed = new TypedValues(changes);
  const votesDiffer = nodes.some(({ before: old, after: node }) => node && node.votes !== (old?.votes ?? 1));
  if (votesDiffer || before.options['quorum-device-votes'] !== after.options['quorum-device-votes'])
    throw new NoCommand('votes belong in corosync.conf, which you have to edit yourself');
  const each = (commands: (edit: Edit<PacemakerNode>) => Command | false | undefined): Command[] =>
    nodes.flatMap((edit) => {
      const words = commands(edit);
      return words ? [['pcs', 'cluster', ...words]] : [];
    });
  const start = (state: string): Command[] =>
    each(
      ({ before: old, after: node }) =>
        old?.state === 'offline' && node?.state === state && ['start', node.name],
    );
  const oldNodes = new Map(before.nodes.map((node) => [node.name, node]));
  return {
    joins: each(({ before: old, after: node }) => !old && ['node', 'add', node!.name, '--start', '--wait']),
    edits: [
      ...editOptions(before.options, after.options, typed),
      ...after.nodes.flatMap((node) => editNode(oldNodes.get(node.name), node, typed)),
      ...editResourcesAndRules({ before, after, changes }, typed),
    ],
    starts: start('online'),
    last: [
      // Only now, or it would take resources until its standby arrives.
      ...start('maintenance'),
      ...nodes.flatMap(clearTransient),
      ...changeTickets(before.options, after.options),
      ...each(
        ({ before: old, after: node }) =>
          old?.state !== 'offline' && node?.state === 'offline' && ['stop', node.name],
      ),
      ...each(({ before: old, after: node }) => !node && ['node', 'remove', old!.name]),
    ],
  };
}

/** Rules and tags go first and come last, since pcs deletes or rewrites those of a resource that it regroups. */
function editResourcesAndRules({ before, after, changes }: PcsStep, typed: TypedValues): Command[] {
  const writer = new Writer(after, schemaOf(after));
  const [resources, rules] = [new ResourceCommands(typed, writer), new RuleCommands(before, after, writer)];
  const added = changes.flatMap((change) => (change.op === 'add-resource' ? change.resource.id : []));
  const { commands, created, disturbed } = new Hierarchy(
    before.resources,
    after.resources,
    new Set(added),
    resources,
  );
  const oldResources = new Map(before.resources.map((resource) => [resource.id, resource]));

  const staleTags = (these: PacemakerOptions, those: PacemakerOptions): [string, string[]][] =>
    Object.entries(these.tags).filter(
      ([id, members]) => !isEqual(members, those.tags[id]) || members.some((id) => disturbed.has(id)),
    );
  const [oldTags, newTags] = [
    staleTags(before.options, after.options),
    staleTags(after.options, before.options),
  ];
  for (const [id] of oldTags) disturbed.add(id);
  const staleRules = (these: PacemakerRule[], those: PacemakerRule[]): PacemakerRule[] => {
    const others = new Map(those.map((rule) => [rule.id, rule]));
    const isStale = (rule: PacemakerRule): boolean =>
      !isSameConstraint(rule, others.get(rule.id)) ||
      pacemakerRuleMembers(rule).some((id) => disturbed.has(id));
    return these.filter((rule) => rule.enabled && isStale(rule));
  };
  const newRules = staleRules(after.rules, before.rules);
  const superseded = new Set(disturbed.size > 0 ? [] : newRules.flatMap((rule) => rules.supersededBy(rule)));
  const oldRules = staleRules(before.rules, after.rules).filter(({ id }) => !superseded.has(id));
  return [
    ...oldRules.map(({ id }) => ['pcs', 'constraint', 'delete', id]),
    ...oldTags.map(([id]) => ['pcs', 'tag', 'delete', id]),
    ...commands,
    ...after.resources.flatMap((resource) =>
      resources.update(created.has(resource.id) ? undefined : oldResources.get(resource.id), resource),
    ),
    ...newTags.map(([id, members]) => ['pcs', 'tag', 'create', id, ...new Set(members)]),
    ...newRules.flatMap((rule) => rules.create(rule)),
  ];
}

function isSameConstraint(rule: PacemakerRule, other: PacemakerRule | undefined): boolean {
  return (
    rule === other || (other !== undefined && isEqual(omit(rule, ['comment']), omit(other, ['comment'])))
  );
}

function editNode(before: PacemakerNode | undefined, after: PacemakerNode, typed: TypedValues): Command[] {
  const { name, cibId } = after;
  const around = (block: Element): Element => element('node', { id: cibId }, [block]);
  const edit = (field: 'attributes' | 'utilization', verb: string, owner: string): Command[] => {
    const pcs = ['pcs', 'node', verb, name];
    return editValues({ field, before, after, typed: typed.of(field, name), pcs, owner, around });
  };
  return [
    ...edit('attributes', 'attribute', cibId).map((command) => {
      const verb = { 'standby=on': 'standby', 'standby=': 'unstandby' }[command.slice(4).join()];
      return verb ? ['pcs', 'node', verb, name] : command;
    }),
    ...edit('utilization', 'utilization', `nodes-${cibId}`),
  ];
}

/** Setting an attribute deletes the transient one that would hide it, which is not in the configuration. */
function clearTransient({ before, after }: Edit<PacemakerNode>): Command[] {
  if (!before?.status || !after?.status || before.state === 'offline' || after.state === 'offline') return [];
  return Object.keys(before.status.attributes)
    .filter((name) => !Object.hasOwn(after.status!.attributes, name))
    .filter((name) => name === 'standby' || before.attributes[name] !== after.attributes[name])
    .map((name) => [
      'crm_attribute',
      `--node=${after.name}`,
      `--name=${name}`,
      '--lifetime=reboot',
      '--delete',
    ]);
}

function editOptions(before: PacemakerOptions, after: PacemakerOptions, typed: TypedValues): Command[] {
  const edit = (field: keyof typeof OPTION_SECTIONS, ...words: Command): Command[] => {
    const owner = OPTION_SECTIONS[field];
    const around = (block: Element): Element => element('configuration', {}, [element(owner, {}, [block])]);
    return editValues({
      field,
      before,
      after,
      typed: typed.of(field),
      pcs: ['pcs', ...words],
      owner,
      around,
    });
  };
  const isCustom = (name: string): boolean =>
    before.properties[name] !== after.properties[name] && !isClusterProperty(name);
  const hasCustom = Object.keys({ ...typed.of('properties'), ...after.properties }).some(isCustom);
  return [
    ...edit('properties', 'property', 'set', hasCustom && '--force'),
    ...edit('resourceDefaults', 'resource', 'defaults', 'update'),
    ...edit('operationDefaults', 'resource', 'op', 'defaults', 'update'),
  ];
}

/** pcs leaves tickets to booth or to Pacemaker's own tool. */
function changeTickets(before: PacemakerOptions, after: PacemakerOptions): Command[] {
  const flags = {
    granted: ['--activate', '--grant'],
    standby: ['--standby', '--grant'],
    revoked: ['--revoke'],
  };
  return Object.keys({ ...before.tickets, ...after.tickets })
    .filter((id) => (before.tickets[id] ?? 'revoked') !== (after.tickets[id] ?? 'revoked'))
    .flatMap((id) =>
      flags[after.tickets[id] ?? 'revoked'].map((flag) => ['crm_ticket', `--ticket=${id}`, flag, '--force']),
    );
}
