import { formatAgent, formatScore, type PacemakerRule, type ScoredLocation } from '@berth/model';
import { conditionWords, inCopyByVariable, NoCommand, pairs, type Command } from './shell';
import type { Membership, Tool, ValueChanges } from './tool';

/** crmsh joins its arguments and splits them again, so it gets no value that needs quotes. */
const isPlainValue = (value: string): boolean => /^[\w/][\w./:@,+-]*$/.test(value);

/** Without --force, crmsh deletes nothing that runs, and stops at any warning about the CIB as a whole. */
const configure = (...words: Command): Command => ['crm', '--force', 'configure', ...words];

const leave = ({ group, member, isAlone }: Membership): Command =>
  isAlone ? configure('delete', group) : configure('modgroup', group, 'remove', member);

/** crmsh, which SUSE ships. */
export const CRM: Tool = {
  fetch: 'cibadmin --query > before.xml',
  push: [
    // crm_diff exits with 1 when it has found a difference.
    '{ crm_diff --no-version --original before.xml --new draft.xml > patch.xml; test $? = 1; }',
    'cibadmin --patch --xml-file patch.xml',
  ],
  inCopy: inCopyByVariable,
  cluster(action, node) {
    if (action === 'add') throw new NoCommand(`${node} has to join by "crm cluster join", run on itself`);
    return action === 'remove'
      ? ['crm', 'cluster', 'remove', '--yes', '--cluster-node', node]
      : ['crm', 'cluster', action, node];
  },

  values(changes) {
    const { field, removed, set } = changes;
    if (!set.flat().concat(removed).every(isPlainValue)) return undefined;
    if (field === 'properties' && removed.length === 0)
      return [configure('property', ...set.map((pair) => pair.join('=')))];
    const start = valuesCommand(changes);
    return (
      start && [
        ...removed.map((name) => [...start, 'delete', name]),
        ...set.map((pair) => [...start, 'set', ...pair]),
      ]
    );
  },

  createPrimitive({ id, agent, operations }, parameters) {
    const values = [parameters, ...operations.map(({ settings }) => settings)].flatMap((some) =>
      Object.values(some),
    );
    if (!values.every(isPlainValue)) return undefined;
    const operationsWords = operations.flatMap(({ name, interval, settings }) => [
      'op',
      name,
      ...pairs({ interval, ...settings }),
    ]);
    const parameterWords = pairs(parameters);
    // Not forced, so that crmsh refuses an agent that is not installed.
    return [
      [
        'crm',
        'configure',
        'primitive',
        id,
        formatAgent(agent!),
        parameterWords.length > 0 && 'params',
        ...parameterWords,
        ...operationsWords,
      ],
    ];
  },
  deleteResource: ({ id }) => configure('delete', id),
  addOperation: () => undefined,

  join: ({ group, member, isAlone }, next, from) => [
    ...(from ? [leave(from)] : []),
    isAlone
      ? configure('group', group, member)
      : configure('modgroup', group, 'add', member, next && 'before', next),
  ],
  leave,
  clone: (member, id) => configure('clone', id, member),
  dissolve: ({ id }) => configure('delete', id),

  createTag: (id, members) => configure('tag', `${id}:`, ...members),
  deleteTag: (id) => configure('delete', id),
  createConstraint(rule) {
    const words = rule.sets ? undefined : constraintWords(rule);
    return words && configure(...words);
  },
  deleteConstraint: (id) => configure('delete', id),
  pin: (action, resource, node, isPromoted) =>
    isPromoted ? undefined : ['crm', 'resource', action, resource, node],
};

/** Not `crm node standby`, which passes over a node that it cannot ping, and still succeeds. */
function valuesCommand({ field, resource, node }: ValueChanges): Command | undefined {
  if (node !== undefined) return ['crm', 'node', field === 'attributes' ? 'attribute' : 'utilization', node];
  // With any other, crmsh may edit its parent, its members or its template.
  if (resource?.kind !== 'primitive' || resource.parent || resource.template) return undefined;
  return ['crm', 'resource', field === 'parameters' ? 'param' : field, resource.id];
}

const scoreWord = (score: number): string => `${formatScore(score).replace('INFINITY', 'inf')}:`;

const qualified = (id: string | undefined, qualifier: string | undefined): string =>
  qualifier ? `${id}:${qualifier}` : id!;

function constraintWords(rule: PacemakerRule): Command | undefined {
  const { id } = rule;
  switch (rule.type) {
    case 'scored-location':
      return locationWords(rule);
    case 'scored-colocation': {
      const { resource, role, with: leader, withRole, score, nodeAttribute, influence } = rule;
      if (influence !== undefined || !isPlainValue(nodeAttribute ?? 'none')) return undefined;
      const sides = [qualified(resource, role), qualified(leader, withRole)];
      return ['colocation', id, scoreWord(score), ...sides, ...pairs({ 'node-attribute': nodeAttribute })];
    }
    case 'order': {
      const { first, firstAction, second, secondAction, kind, symmetrical, requireAll } = rule;
      if (requireAll !== undefined) return undefined;
      const sides = [qualified(first, firstAction), qualified(second, secondAction)];
      return ['order', id, kind && `${kind}:`, ...sides, ...pairs({ symmetrical })];
    }
    case 'ticket': {
      const { ticket, resource, role, lossPolicy } = rule;
      if (!isPlainValue(ticket)) return undefined;
      return [
        'rsc_ticket',
        id,
        `${ticket}:`,
        qualified(resource, role),
        ...pairs({ 'loss-policy': lossPolicy }),
      ];
    }
  }
}

function locationWords({
  id,
  resource,
  node,
  score,
  clauses,
  role,
  discovery,
}: ScoredLocation): Command | undefined {
  const start = ['location', id, resource, ...pairs({ role, 'resource-discovery': discovery })];
  if (!clauses) return [...start, scoreWord(score!), node];
  const [clause, second] = clauses;
  if (second || clause!.score === undefined) return undefined;
  const words = conditionWords(clause!.when, (operation, type) => [
    type ? `${type}:${operation}` : operation,
  ]);
  return words && [...start, 'rule', ...pairs({ $role: clause!.role }), scoreWord(clause!.score), ...words];
}
