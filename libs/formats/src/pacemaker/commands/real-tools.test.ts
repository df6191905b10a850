import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { simulate } from '@berth/engine';
import { changeSchema, EMPTY_PACEMAKER_CLUSTER, MASK, Refusal } from '@berth/model';
import { pcmk } from '@berth/testing';
import { sortBy } from 'es-toolkit';
import fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import { exportFiles, importFiles } from '../..';
import { reveal } from '../secrets/conceal';
import { crmScript, pcsScript } from './script';

// Each tool takes half a second for each line. BERTH_TOOL_DRAFTS and BERTH_TOOL_SEED ask for more drafts, or others.
const DRAFTS = Number(process.env.BERTH_TOOL_DRAFTS ?? 3);
const SEED = Number(process.env.BERTH_TOOL_SEED ?? 1);
const NOW = new Date(0);
const DUMMY = { class: 'ocf', provider: 'pacemaker', type: 'Dummy' };

const set = (resource, settings) => ({ op: 'set-resource', resource, settings });
const add = (id, settings = {}) => ({
  op: 'add-resource',
  resource: { id, kind: 'primitive', agent: DUMMY, ...settings },
});
const parsed = (changes) => changes.map((change) => changeSchema.parse(change));
const after = (cluster, changes) => simulate(cluster, NOW).step(parsed(changes), { now: NOW }).next.cluster;
const exported = (cluster) => exportFiles(cluster, { withSecrets: true }).files['cib.xml'];
const imported = (xml) => importFiles({ 'cib.xml': xml }).cluster;

const START = imported(
  exported(
    after(EMPTY_PACEMAKER_CLUSTER, [
      ...['n1', 'n2', 'n3'].map((name) => pcmk.node(name, { site: 'east' })),
      add('a', {
        parameters: { fake: 'one', passwd: 'two' },
        operations: [{ name: 'monitor', interval: '10s' }],
      }),
      pcmk.holder('group', 'g', { priority: 1 }),
      ...['b', 'c', 'd'].map((id) => add(id, { parent: 'g' })),
      pcmk.holder('clone', 'db', { promotable: true }),
      add('e', { parent: 'db', agent: { ...DUMMY, type: 'Stateful' } }),
      add('f'),
      { op: 'set-options', options: { tags: { t: ['a', 'f'] } } },
      pcmk.rule('scored-location', 'cli-ban-a-on-n2', {
        resource: 'a',
        node: 'n2',
        role: 'Started',
        score: -pcmk.INF,
      }),
      pcmk.prefer('g', 'n1', 10),
      pcmk.follow('f', 'c', 5),
      pcmk.order('t', 'db'),
    ]),
  ).replace(
    /<primitive id="f"([^>]*)\/>/,
    `<primitive id="f"$1>${['first', 'second'].map((id) => `<meta_attributes id="${id}"><nvpair id="${id}-1" name="priority" value="2"/></meta_attributes>`).join('')}</primitive>`,
  ),
);

/** What Pacemaker makes of a CIB, without the ids of its parts and the defaults that pcs spells out. */
function configuration(xml) {
  const { options, nodes, resources, rules } = reveal(imported(xml)).cluster;
  const plain = (value) =>
    JSON.parse(
      JSON.stringify(value, function (name, field) {
        if (name === 'id' && (this.test || this.interval || this.resources)) return undefined;
        if (name === 'blocks')
          return field.some(({ values }) => Object.keys(values ?? {}).length > 0)
            ? field.map(({ values }) => values)
            : undefined;
        if (name === 'operations') return sortBy(field, ['name', 'interval']);
        if (name === 'test' && this.of?.length === 1) return 'all';
        if (this.type === 'scored-colocation' && field === 'Started') return undefined;
        return ['history', 'status', 'state'].includes(name) ? undefined : field;
      }),
    );
  const withActions = ({ comment: _comment, ...rule }) => {
    if (rule.type !== 'order' || rule.sets) return rule;
    const { firstAction = 'start', secondAction = firstAction } = rule;
    return { ...rule, firstAction, secondAction };
  };
  return plain({ options, nodes, resources, rules: sortBy(rules.map(withActions), ['id']) });
}

/** Pastes a command into a shell, with a file in place of the live cluster. */
function paste(command, cluster) {
  const folder = mkdtempSync(join(tmpdir(), 'berth-pcs-'));
  try {
    const CIB_file = join(folder, 'live.xml');
    writeFileSync(CIB_file, exported(cluster));
    const { status, stderr } = spawnSync('bash', {
      input: command,
      env: { ...process.env, CIB_file },
      encoding: 'utf8',
    });
    return { status, stderr, xml: readFileSync(CIB_file, 'utf8') };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function expectSameAsExport(script, changes) {
  const end = after(START, changes);
  const { commands, notes } = script([{ before: START, after: end, changes: parsed(changes) }]);
  if (notes.length > 0) return notes;
  const { status, stderr, xml } = paste(commands.join('\n'), START);
  expect(status, `${commands.join('\n')}\n${stderr}`).toBe(0);
  expect(configuration(xml), commands.join('\n')).toEqual(configuration(exported(end)));
  return [];
}

const pick = fc.constantFrom;
const some = (fields, requiredKeys = []) => fc.record(fields, { requiredKeys, noNullPrototype: true });
const all = (fields) => some(fields, Object.keys(fields));
const [node, primitive] = [pick('n1', 'n2', 'n3'), pick('a', 'b', 'c', 'd', 'f', 'new')];
const member = pick('a', 'b', 'f', 'g', 'db', 't', 'new');
const score = pick(-pcmk.INF, -5, 0, 70, pcmk.INF);
const [role, action] = [pick('Started', 'Promoted', 'Unpromoted'), pick('start', 'stop', 'promote')];
const text = pick('east', 'two words', "it's", '-1', 'a=b', 'and', '');
const values = (...names) => fc.dictionary(pick(...names), text, { maxKeys: 2, noNullPrototype: true });
const sets = fc.array(
  some(
    {
      resources: fc.uniqueArray(member, { minLength: 1, maxLength: 2 }),
      sequential: fc.boolean(),
      role,
      action,
      ordering: pick(undefined, undefined, 'listed'),
      kind: pick(undefined, undefined, 'Optional'),
    },
    ['resources'],
  ),
  { minLength: 1, maxLength: 2 },
);
const condition = fc.oneof(
  all({
    test: pick('attribute'),
    attribute: pick('site', '#uname'),
    operation: pick('eq', 'lt'),
    value: text,
  }),
  pick(
    { test: 'attribute', attribute: 'pingd', operation: 'not_defined' },
    { test: 'attribute', attribute: 'pingd', operation: 'gte', compareAs: 'number', value: '2' },
    { test: 'date', operation: 'date_spec', calendar: { hours: '22-' } },
    { test: 'date', operation: 'in_range', start: '2030-01-01 10:00', duration: { days: 2 } },
  ),
);
const when = all({ test: pick('all', 'any'), of: fc.array(condition, { minLength: 1, maxLength: 2 }) });
const rule = (type, required, optional = {}) =>
  some({ id: pick('r1', 'r2', 'r3', 'g-on-n1'), ...required, ...optional }, [
    'id',
    ...Object.keys(required),
  ]).map(({ id, ...fields }) => pcmk.rule(type, id, fields));
const operations = fc.array(
  all({
    name: pick('monitor', 'start'),
    interval: pick('0s', '10s', '11s'),
    settings: some({ role, timeout: pick('9s') }),
  }),
  { maxLength: 2 },
);
const settings = some({
  meta: values('note', 'api_token'),
  parameters: fc.oneof(values('fake', 'passwd'), pick({ passwd: MASK })),
  utilization: pick({}, { cpu: '2' }),
  operations,
  comment: pick('a "b"', null),
});
const change = fc.oneof(
  ...[
    rule('scored-location', { resource: member, node, score }, { role, discovery: pick('never') }),
    rule('scored-location', {
      resource: member,
      clauses: fc.array(some({ score, role, when }, ['score', 'when']), { minLength: 1, maxLength: 2 }),
    }),
    rule('scored-location', { pattern: pick('^[ab]$'), node, score }),
    rule(
      'scored-colocation',
      { resource: member, with: member, score },
      { role, withRole: role, nodeAttribute: pick('site') },
    ),
    rule('scored-colocation', { sets, score }),
    rule(
      'order',
      { first: member, second: member },
      { firstAction: action, kind: pick('Optional', 'Serialize'), symmetrical: fc.boolean() },
    ),
    rule('order', { sets }, { kind: pick('Optional') }),
    rule('ticket', { resource: member, ticket: pick('east') }, { role, lossPolicy: pick('freeze') }),
    all({ op: pick('delete-rule'), id: pick('cli-ban-a-on-n2', 'f-with-c', 't-then-db') }),
    all({ op: pick('move-resource'), resource: pick('a', 'g', 'c', 'e'), node }),
    all({ op: pick('set-node-state'), node, state: pick('maintenance') }),
    all({ op: pick('set-node-attribute'), node, name: pick('site', 'bmc_password'), value: fc.option(text) }),
    all({ op: pick('set-resource-state'), resource: member, state: pick('stopped', 'ignored') }),
    all({ op: pick('delete-resource'), resource: fc.oneof(primitive, pick('g', 'db')) }),
    all({
      op: pick('set-options'),
      options: some({
        resourceDefaults: values('note'),
        tags: pick({ t: ['f', 'a'] }, { t: ['a'], u: ['g'] }),
      }),
    }),
    fc.tuple(primitive, settings).map(([id, fields]) => set(id, fields)),
    fc.tuple(pick('new', 'a'), settings).map(([id, fields]) => add(id, fields)),
    fc.tuple(primitive, pick('g', 'h', null)).map(([id, parent]) => set(id, { parent })),
  ].map((one) => one.map((single) => [single])),
  primitive.map((id) => [set(id, { parent: null }), set(id, { parent: 'g' })]),
  primitive.map((id) => [pcmk.holder('group', 'h', { priority: 3 }), set(id, { parent: 'h' })]),
  pick('a', 'b', 'g').map((id) => [
    pcmk.holder('clone', 'k', { interleave: true }),
    set(id, { parent: 'k' }),
  ]),
  pick([set('e', { parent: null }), { op: 'delete-resource', resource: 'db' }]),
);

/** Without the changes that Berth refuses. */
const draft = fc.array(change, { minLength: 3, maxLength: 6 }).map((parts) =>
  parts.reduce((changes, part) => {
    try {
      exported(after(START, [...changes, ...part]));
      return [...changes, ...part];
    } catch (error) {
      if (error instanceof Refusal) return changes;
      throw error;
    }
  }, []),
);

describe.each([
  ['pcs', pcsScript],
  ['crm', crmScript],
])('the real %s', { timeout: 60_000 * DRAFTS }, (program, script) => {
  beforeEach(({ skip }) =>
    skip(!process.env.PATH.split(':').some((folder) => existsSync(join(folder, program)))),
  );

  test("gives the same configuration as Berth's export, for any draft", () => {
    let declined = 0;
    const holds = (changes) => void (declined += expectSameAsExport(script, changes).length);
    fc.assert(fc.property(draft, holds), { seed: SEED, numRuns: DRAFTS, endOnFailure: true });
    expect(declined).toBeLessThanOrEqual(DRAFTS / 3);
  });

  test("keeps a ban beside a new rule, a set's ordering and kind, a group's order and an operation's role", () => {
    const monitor = (interval, role) => ({ name: 'monitor', interval, settings: { role } });
    const changes = [
      pcmk.prefer('a', 'n2', 50),
      pcmk.rule('order', 'both', { sets: [{ resources: ['a', 'f'], ordering: 'listed', kind: 'Optional' }] }),
      set('b', { parent: null }),
      set('b', { parent: 'g' }),
      set('e', { operations: [monitor('10s', 'Promoted'), monitor('11s', 'Unpromoted')] }),
      set('f', { meta: { priority: '7' } }),
    ];
    expect(expectSameAsExport(script, changes)).toEqual([]);
  });

  test('lets nothing reach the cluster after an error', () => {
    const changes = [
      { op: 'delete-rule', id: 'g-on-n1' },
      add('typo', { agent: { ...DUMMY, type: 'Dumy' } }),
    ];
    const { commands } = script([{ before: START, after: after(START, changes), changes: parsed(changes) }]);
    expect(paste(commands.join('\n'), START)).toMatchObject({ status: 1, xml: exported(START) });
  });
});
