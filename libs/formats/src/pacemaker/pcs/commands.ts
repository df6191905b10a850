import {
  diffClusters,
  MASK,
  type Change,
  type Edit,
  type PacemakerCluster,
  type PacemakerNode,
  type PacemakerOptions,
  type PacemakerResource,
  type PacemakerRule,
  type PcsScript,
  type Values,
} from '@berth/model';
import { isEqual, omit, omitBy } from 'es-toolkit';
import {
  changeParent,
  createPrimitive,
  deleteResource,
  NO_DEFAULT_OPERATIONS,
  updateResource,
} from './resources';
import { createRule } from './rules';
import { changedPairs, shellLine, withWords, type Command } from './shell';

/**
 * The pcs commands that take a cluster from `before` to `after`, by these changes. The configuration is
 * edited in a copy and pushed at once, so that Pacemaker never acts on half of it.
 */
export function pcsCommands(
  before: PacemakerCluster,
  after: PacemakerCluster,
  changes: readonly Change[],
): PcsScript {
  const diff = diffClusters(before, after);
  const nodes = diff.nodes as Edit<PacemakerNode>[];
  const notes: string[] = [];
  const decline = (id: string): [] => {
    notes.push(`pcs has no command for the change to ${id}. Export the CIB to get it.`);
    return [];
  };
  const rules = diff.rules as Edit<PacemakerRule>[];
  const ruleEdits = rules
    .filter((edit) => !isEqual(inForce(edit.before), inForce(edit.after)))
    .flatMap(({ before: old, after: rule }) => {
      const created = rule?.enabled ? createRule(rule) : [];
      return created
        ? { deleted: old?.enabled ? [['constraint', 'delete', old.id]] : [], created }
        : decline(rule!.id);
    });
  const resources = (diff.resources as Edit<PacemakerResource>[]).flatMap((edit) =>
    isBeyondPcs(edit) ? decline((edit.after ?? edit.before)!.id) : edit,
  );
  const edits: Command[] = [
    ...ruleEdits.flatMap(({ deleted }) => deleted),
    ...nodes.flatMap(editNode),
    ...editResources(resources, [...before.resources, ...after.resources], changes),
    ...editOptions(before.options, after.options),
    ...ruleEdits.flatMap(({ created }) => created),
  ];
  const batch: Command[] = [
    ['pcs', 'cluster', 'cib', 'before.xml'],
    ['cp', 'before.xml', 'draft.xml'],
    ...edits.map((edit) => ['pcs', '-f', 'draft.xml', edit.some(looksLikeOption) && '--', ...edit]),
    ['pcs', 'cluster', 'cib-push', 'draft.xml', 'diff-against=before.xml'],
  ];
  const commands = [
    ...nodes.flatMap(bringUp),
    ...(edits.length > 0 ? batch : []),
    ...changeTickets(before.options, after.options),
    ...nodes.flatMap(takeDown),
  ];
  return { commands: commands.map(shellLine), notes };
}

/** Without "--" before it, pcs would take a negative score for an option. */
function looksLikeOption(word: Command[number]): boolean {
  return typeof word === 'string' && word.startsWith('-') && word !== NO_DEFAULT_OPERATIONS;
}

function inForce(rule: PacemakerRule | undefined): object | undefined {
  return rule?.enabled ? omit(rule, ['comment']) : undefined;
}

function isBeyondPcs({ before, after }: Edit<PacemakerResource>): boolean {
  if (before && after && isEqual(omit(before, ['history']), omit(after, ['history']))) return false;
  const { kind, template } = (after ?? before)!;
  if (kind === 'template' || (kind === 'bundle' && !after)) return true;
  return before ? after !== undefined && !isEqual(before.agent, after.agent) : template !== undefined;
}

function editResources(
  edits: Edit<PacemakerResource>[],
  known: PacemakerResource[],
  changes: readonly Change[],
): Command[] {
  const byId = new Map(known.map((resource) => [resource.id, resource]));
  const given = givenParameters(changes);
  const edited = new Set(edits.map(({ after }) => after?.id));
  // A new value under an old name does not show in a diff, since both are masked.
  const hidden = [...given.keys()].filter((id) => !edited.has(id) && byId.has(id));
  const all = [...edits, ...hidden.map((id) => ({ before: byId.get(id), after: byId.get(id) }))];
  const parameters = ({ after }: Edit<PacemakerResource>): Values => given.get(after?.id ?? '') ?? {};
  const ofKind = (kind: string): Edit<PacemakerResource>[] => all.filter(({ after }) => after?.kind === kind);
  return [
    ...ofKind('primitive').flatMap((edit) =>
      edit.before ? [] : [createPrimitive(edit.after!, parameters(edit))],
    ),
    ...[...ofKind('primitive'), ...ofKind('group')].flatMap((edit) =>
      changeParent(edit, (id) => byId.get(id)),
    ),
    ...all.flatMap((edit) =>
      edit.after ? updateResource(edit, parameters(edit)) : deleteResource(edit.before!),
    ),
  ];
}

/** The parameter values that the changes spell out. Stored ones never appear in a command. */
function givenParameters(changes: readonly Change[]): Map<string, Values> {
  const given = new Map<string, Values>();
  const add = (id: string, values: Values): unknown =>
    given.set(id, { ...given.get(id), ...(omitBy(values, (value) => value === MASK) as Values) });
  for (const change of changes) {
    if (change.op === 'set-resource' && change.settings.parameters)
      add(change.resource, change.settings.parameters);
    if (change.op === 'add-resource' && 'kind' in change.resource) {
      add(change.resource.id, change.resource.parameters ?? {});
    }
  }
  return given;
}

function editNode({ before, after }: Edit<PacemakerNode>): Command[] {
  if (!after) return [];
  const { name, attributes, utilization } = after;
  return [
    ...withWords(['node', 'attribute', name], changedPairs(before?.attributes ?? {}, attributes)),
    ...withWords(['node', 'utilization', name], changedPairs(before?.utilization ?? {}, utilization)),
  ];
}

function bringUp({ before, after }: Edit<PacemakerNode>): Command[] {
  if (after && !before)
    return [['pcs', 'cluster', 'node', 'add', after.name, after.state !== 'offline' && '--start']];
  return after && before?.state === 'offline' && after.state !== 'offline'
    ? [['pcs', 'cluster', 'start', after.name]]
    : [];
}

function takeDown({ before, after }: Edit<PacemakerNode>): Command[] {
  if (before && !after) return [['pcs', 'cluster', 'node', 'remove', before.name]];
  return before && before.state !== 'offline' && after?.state === 'offline'
    ? [['pcs', 'cluster', 'stop', after.name]]
    : [];
}

function editOptions(before: PacemakerOptions, after: PacemakerOptions): Command[] {
  const changed = (field: 'properties' | 'resourceDefaults' | 'operationDefaults'): string[] =>
    changedPairs(before[field], after[field]);
  const [oldTags, newTags] = [new Map(Object.entries(before.tags)), new Map(Object.entries(after.tags))];
  return [
    ...withWords(['property', 'set'], changed('properties')),
    ...withWords(['resource', 'defaults', 'update'], changed('resourceDefaults')),
    ...withWords(['resource', 'op', 'defaults', 'update'], changed('operationDefaults')),
    ...withWords(
      ['tag', 'delete'],
      [...oldTags.keys()].filter((id) => !newTags.has(id)),
    ),
    ...[...newTags].flatMap(([id, members]) => editTag(id, oldTags.get(id), members)),
  ];
}

function editTag(id: string, before: string[] | undefined, after: string[]): Command[] {
  if (!before) return [['tag', 'create', id, ...after]];
  const only = (these: string[], those: string[]): string[] =>
    these.filter((member) => !those.includes(member));
  return [
    ...withWords(['tag', 'update', id, 'add'], only(after, before)),
    ...withWords(['tag', 'update', id, 'remove'], only(before, after)),
  ];
}

/** pcs leaves tickets to booth or to Pacemaker's own tool. */
function changeTickets(before: PacemakerOptions, after: PacemakerOptions): Command[] {
  const flags = {
    granted: ['--activate', '--grant'],
    standby: ['--standby', '--grant'],
    revoked: ['--revoke'],
  };
  return Object.entries(after.tickets)
    .filter(([id, state]) => before.tickets[id] !== state)
    .flatMap(([id, state]) => flags[state].map((flag) => ['crm_ticket', `--ticket=${id}`, flag, '--force']));
}
