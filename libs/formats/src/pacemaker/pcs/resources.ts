import { formatAgent, type Edit, type Operation, type PacemakerResource, type Values } from '@berth/model';
import { differenceWith, isEqual } from 'es-toolkit';
import { changedPairs, pairs, withWords, type Command } from './shell';

export const NO_DEFAULT_OPERATIONS = '--no-default-ops';

const BLANK = { meta: {}, parameters: {}, utilization: {} };

const noun = ({ agent }: PacemakerResource): string => (agent?.class === 'stonith' ? 'stonith' : 'resource');

const operationWords = ({ name, interval, settings }: Operation): string[] => [
  name,
  ...pairs({ interval, ...settings }),
];

/** Groups and clones come into being when they get a member. */
export function createPrimitive(resource: PacemakerResource, parameters: Values): Command {
  const { id, agent } = resource;
  const isFenceDevice = noun(resource) === 'stonith';
  const type = isFenceDevice ? agent!.type : formatAgent(agent!);
  return [
    noun(resource),
    'create',
    id,
    type,
    ...pairs(parameters),
    ...resource.operations.flatMap((op) => ['op', ...operationWords(op)]),
    !isFenceDevice && NO_DEFAULT_OPERATIONS,
  ];
}

export function changeParent(
  { before, after }: Edit<PacemakerResource>,
  find: (id: string) => PacemakerResource | undefined,
): Command[] {
  if (!after || before?.parent === after.parent) return [];
  const commands: Command[] = [];
  const { id, parent } = after;
  if (before?.parent) {
    const isClone = find(before.parent)?.kind === 'clone';
    commands.push(isClone ? ['resource', 'unclone', id] : ['resource', 'group', 'remove', before.parent, id]);
  }
  if (parent) {
    const isClone = find(parent)?.kind === 'clone';
    commands.push(isClone ? ['resource', 'clone', id, parent] : ['resource', 'group', 'add', parent, id]);
  }
  return commands;
}

/** `parameters` holds only the values that the draft itself gives. */
export function updateResource({ before, after }: Edit<PacemakerResource>, parameters: Values): Command[] {
  if (!after) return [];
  const { id } = after;
  // A new resource got its operations as it was created.
  const old = before ?? { ...BLANK, operations: after.operations };
  const removed = Object.keys(old.parameters).filter((name) => !Object.hasOwn(after.parameters, name));
  const parameterWords = before ? [...removed.map((name) => `${name}=`), ...pairs(parameters)] : [];
  const only = (these: Operation[], those: Operation[]): Operation[] => differenceWith(these, those, isEqual);
  return [
    ...withWords([noun(after), 'update', id], parameterWords),
    ...withWords(['resource', 'meta', id], changedPairs(old.meta, after.meta)),
    ...withWords(['resource', 'utilization', id], changedPairs(old.utilization, after.utilization)),
    ...only(old.operations, after.operations).map(({ name, interval }) => {
      return ['resource', 'op', 'remove', id, name, `interval=${interval}`];
    }),
    ...only(after.operations, old.operations).map((op) => [
      'resource',
      'op',
      'add',
      id,
      ...operationWords(op),
    ]),
  ];
}

export function deleteResource(resource: PacemakerResource): Command[] {
  return resource.kind === 'primitive' ? [[noun(resource), 'delete', resource.id]] : [];
}
