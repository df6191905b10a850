import {
  diffClusters,
  pacemakerRuleMembers,
  type Change,
  type Edit,
  type NodeState,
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
import { CRM } from './crm';
import { Hierarchy } from './hierarchy';
import { PCS } from './pcs';
import { ResourceCommands } from './resources';
import { RuleCommands } from './rules';
import { NoCommand, shellLine, type Command } from './shell';
import type { Tool } from './tool';
import { editValues, TypedValues } from './values';

export interface PreviewedStep {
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
function scriptFor(tool: Tool): (steps: readonly PreviewedStep[]) => PcsScript {
  return (steps) =>
    script(() =>
      chain(
        tool,
        steps.map((step) => commandsOf(tool, step)),
      ),
    );
}

export const pcsScript = scriptFor(PCS);
export const crmScript = scriptFor(CRM);

/** The same for one step, but a single command needs no copy. */
export function pcsCommands(
  before: PacemakerCluster,
  after: PacemakerCluster,
  changes: readonly Change[],
): PcsScript {
  return script(() => {
    const step = commandsOf(PCS, { before, after, changes });
    const all = [...step.joins, ...step.edits, ...step.starts, ...step.last];
    return all.length === 1 ? shellLine(all[0]!) : chain(PCS, [step]);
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

function chain(tool: Tool, steps: StepCommands[]): string {
  const lines = steps
    .map((step) => linesOf(tool, step))
    .filter((step) => step.length > 0)
    .flatMap((step, index) => (index === 0 ? step : ['crm_resource --wait', ...step]));
  const needsCopy = steps.some(({ edits }) => edits.length > 0);
  return needsCopy ? `(\n${[...PRIVATE_FOLDER, ...lines].join(' &&\n')}\n)` : lines.join(' &&\n');
}

function linesOf(tool: Tool, { joins, edits, starts, last }: StepCommands): string[] {
  if (edits.length === 0) return [...joins, ...starts, ...last].map(shellLine);
  return [
    ...joins.map(shellLine),
    tool.fetch,
    'cp before.xml draft.xml',
    ...edits.map((edit) => tool.inCopy(edit)),
    ...starts.map(shellLine),
    ...tool.push,
    ...last.map(shellLine),
  ];
}

function commandsOf(tool: Tool, { changes, ...step }: PreviewedStep): StepCommands {
  refuseDanglingNames(step.after);
  const [before, after] = [withoutEmptyHolders(step.before), withoutEmptyHolders(step.after)];
  const nodes = diffClusters(before, after).nodes as Edit<PacemakerNode>[];
  const typed = new TypedValues(changes);
  const votesDiffer = nodes.some(({ before: old, after: node }) => node && node.votes !== (old?.votes ?? 1));
  if (votesDiffer || before.options['quorum-device-votes'] !== after.options['quorum-device-votes'])
    throw new NoCommand('votes belong in corosync.conf, which you have to edit yourself');
  const each = (
    action: Parameters<Tool['cluster']>[0],
    applies: (from?: NodeState, to?: NodeState) => boolean,
  ): Command[] =>
    nodes
      .filter((edit) => applies(edit.before?.state, edit.after?.state))
      .map((edit) => tool.cluster(action, (edit.after ?? edit.before)!.name));
  const start = (state: NodeState): Command[] =>
    each('start', (from, to) => from === 'offline' && to === state);
  const oldNodes = new Map(before.nodes.map((node) => [node.name, node]));
  return {
    joins: each('add', (from) => !from),
    edits: [
      ...editOptions(tool, before.options, after.options, typed),
      ...after.nodes.flatMap((node) => editNode(tool, oldNodes.get(node.name), node, typed)),
      ...editResourcesAndRules(tool, { before, after, changes }, typed),
    ],
    starts: start('online'),
    last: [
      // Only now, or it would take resources until its standby arrives.
      ...start('maintenance'),
      ...nodes.flatMap(clearTransient),
      ...changeTickets(before.options, after.options),
      ...each('stop', (from, to) => from !== 'offline' && to === 'offline'),
      ...each('remove', (_, to) => !to),
    ],
  };
}

/** Rules and tags go first and come last, since a tool deletes or rewrites those of a resource that it regroups. */
function editResourcesAndRules(
  tool: Tool,
  { before, after, changes }: PreviewedStep,
  typed: TypedValues,
): Command[] {
  const writer = new Writer(after, schemaOf(after));
  const [resources, rules] = [
    new ResourceCommands(tool, typed, writer),
    new RuleCommands(tool, before, after, writer),
  ];
  const added = changes.flatMap((change) => (change.op === 'add-resource' ? change.resource.id : []));
  const { commands, created, disturbed } = new Hierarchy(
    tool,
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
    ...oldRules.map(({ id }) => tool.deleteConstraint(id)),
    ...oldTags.map(([id]) => tool.deleteTag(id)),
    ...commands,
    ...after.resources.flatMap((resource) =>
      resources.update(created.has(resource.id) ? undefined : oldResources.get(resource.id), resource),
    ),
    ...newTags.map(([id, members]) => tool.createTag(id, [...new Set(members)])),
    ...newRules.flatMap((rule) => rules.create(rule)),
  ];
}

function isSameConstraint(rule: PacemakerRule, other: PacemakerRule | undefined): boolean {
  return (
    rule === other || (other !== undefined && isEqual(omit(rule, ['comment']), omit(other, ['comment'])))
  );
}

function editNode(
  tool: Tool,
  before: PacemakerNode | undefined,
  after: PacemakerNode,
  typed: TypedValues,
): Command[] {
  const { name, cibId } = after;
  const around = (block: Element): Element => element('node', { id: cibId }, [block]);
  const edit = (field: 'attributes' | 'utilization', owner: string): Command[] =>
    editValues(tool, {
      field,
      before,
      after,
      typed: typed.of(field, name),
      of: { node: name },
      owner,
      around,
    });
  return [...edit('attributes', cibId), ...edit('utilization', `nodes-${cibId}`)];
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

function editOptions(
  tool: Tool,
  before: PacemakerOptions,
  after: PacemakerOptions,
  typed: TypedValues,
): Command[] {
  return (['properties', 'resourceDefaults', 'operationDefaults'] as const).flatMap((field) => {
    const owner = OPTION_SECTIONS[field];
    const around = (block: Element): Element => element('configuration', {}, [element(owner, {}, [block])]);
    return editValues(tool, { field, before, after, typed: typed.of(field), of: {}, owner, around });
  });
}

/** Tickets are in the status section, which is not pushed. */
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
