import {
  formatAgent,
  formatScore,
  isClusterProperty,
  type Clause,
  type Operation,
  type PacemakerResource,
  type PacemakerRule,
  type ResourceSet,
  type ScoredLocation,
} from '@berth/model';
import { conditionWords, inCopyByVariable, isPlainWord, pairs, shellLine, type Command } from './shell';
import type { Tool, ValueChanges } from './tool';

/** What pcs 0.11 and 0.12 both take, and make the same of. */
export const PCS: Tool = {
  fetch: 'pcs cluster cib before.xml',
  push: ['pcs cluster cib-push draft.xml diff-against=before.xml'],
  inCopy: (command) =>
    command[0] === 'pcs' ? shellLine(command.toSpliced(1, 0, '-f', 'draft.xml')) : inCopyByVariable(command),
  cluster: (action, node) =>
    ({
      start: ['pcs', 'cluster', 'start', node],
      stop: ['pcs', 'cluster', 'stop', node],
      add: ['pcs', 'cluster', 'node', 'add', node, '--start', '--wait'],
      remove: ['pcs', 'cluster', 'node', 'remove', node],
    })[action],

  values(changes) {
    const words = [
      ...changes.removed.map((name) => `${name}=`),
      ...changes.set.map((pair) => pair.join('=')),
    ];
    const standby = changes.field === 'attributes' && STANDBY.get(words.join());
    if (standby) return [['pcs', 'node', standby, changes.node]];
    const start = valuesCommand(changes);
    return start ? [['pcs', ...start, ...words]] : undefined;
  },

  createPrimitive(resource, parameters) {
    const { id, agent, operations } = resource;
    const kindWords = isFenceDevice(resource) ? [agent!.type] : [formatAgent(agent!), '--no-default-ops'];
    const operationsWords = operations.flatMap((operation) => ['op', ...operationWords(operation)]);
    const pcs = ['pcs', noun(resource)];
    return [
      [...pcs, 'create', id, ...kindWords, ...pairs(parameters), ...operationsWords],
      // pcs adds a monitor where none is given.
      ...(operations.some(({ name }) => name === 'monitor') ? [] : [[...pcs, 'op', 'remove', id, 'monitor']]),
    ];
  },
  // Without --force, pcs 0.12 keeps the last fence device, even if a later line adds another.
  deleteResource: (resource) => [
    'pcs',
    noun(resource),
    'delete',
    resource.id,
    isFenceDevice(resource) && '--force',
  ],
  addOperation(resource, operation) {
    if (!isOrdinary(resource) || !isPlainWord(operation.name)) return undefined;
    // Without --force, pcs refuses a second monitor.
    const force = resource.operations.some((other) => other !== operation && other.name === operation.name);
    return ['pcs', 'resource', 'op', 'add', resource.id, ...operationWords(operation), force && '--force'];
  },

  join: ({ group, member }, next) => [
    ['pcs', 'resource', 'group', 'add', group, member, next && `--before=${next}`],
  ],
  leave: ({ group, member }) => ['pcs', 'resource', 'group', 'remove', group, member],
  clone: (member, id) => ['pcs', 'resource', 'clone', member, id],
  dissolve: ({ id, kind }) => ['pcs', 'resource', kind === 'clone' ? 'unclone' : 'ungroup', id],

  createTag: (id, members) => ['pcs', 'tag', 'create', id, ...members],
  deleteTag: (id) => ['pcs', 'tag', 'delete', id],
  createConstraint(rule) {
    const words = constraintWords(rule);
    // Without "--" before it, pcs would take a negative score for an option.
    return (
      words && ['pcs', words.some((word) => word && word.startsWith('-')) && '--', 'constraint', ...words]
    );
  },
  deleteConstraint: (id) => ['pcs', 'constraint', 'delete', id],
  pin: (action, resource, node, isPromoted) => [
    'pcs',
    'resource',
    action === 'ban' ? 'ban' : 'move-with-constraint',
    resource,
    node,
    isPromoted && '--promoted',
  ],
};

const STANDBY = new Map([
  ['standby=on', 'standby'],
  ['standby=', 'unstandby'],
]);

const isFenceDevice = ({ agent }: PacemakerResource): boolean => agent?.class === 'stonith';

const noun = (resource: PacemakerResource): string => (isFenceDevice(resource) ? 'stonith' : 'resource');

/** pcs looks up a primitive's agent, and knows nothing of templates. */
const hasOwnAgent = ({ kind, template }: PacemakerResource): boolean => kind === 'primitive' && !template;

const isOrdinary = (resource: PacemakerResource): boolean =>
  hasOwnAgent(resource) && !isFenceDevice(resource);

const operationWords = ({ name, interval, settings }: Operation): string[] => [
  name,
  ...pairs({ interval, ...settings }),
];

function valuesCommand({ field, resource, node, removed, set }: ValueChanges): Command | false {
  if (node !== undefined) return ['node', field === 'attributes' ? 'attribute' : 'utilization', node];
  if (field === 'resourceDefaults') return ['resource', 'defaults', 'update'];
  if (field === 'operationDefaults') return ['resource', 'op', 'defaults', 'update'];
  if (!resource) {
    const hasCustom = ![...removed, ...set.map(([name]) => name)].every(isClusterProperty);
    return ['property', 'set', hasCustom && '--force'];
  }
  const { id, kind } = resource;
  if (field === 'parameters') return hasOwnAgent(resource) && [noun(resource), 'update', id];
  return (isOrdinary(resource) || kind === 'group' || kind === 'clone') && ['resource', field, id];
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

function clauseWords({ score, scoreAttribute, role, when }: Clause): string[] | undefined {
  const words = conditionWords(when, (operation, type) => (type ? [operation, type] : [operation]));
  if (!words || (role && role !== 'Promoted' && role !== 'Unpromoted')) return undefined;
  const scoring = {
    role,
    score: score === undefined ? score : formatScore(score),
    'score-attribute': scoreAttribute,
  };
  return [...pairs(scoring), ...words];
}
