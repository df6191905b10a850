import { readFileSync } from 'node:fs';
import { simulate } from '@berth/engine';
import { changeSchema, MASK } from '@berth/model';
import { pcmk } from '@berth/testing';
import { expect, test } from 'vitest';
import { importFiles } from '../..';
import { crmScript, pcsCommands, pcsScript } from './script';

const read = (path) =>
  importFiles({ 'cib.xml': readFileSync(new URL(path, import.meta.url), 'utf8') }).cluster;
const EXAMPLE = read('../../../../../examples/pacemaker-database/cib.xml');

function stepOf(before, written) {
  const [now, changes] = [new Date(0), written.map((change) => changeSchema.parse(change))];
  return { before, after: simulate(before, now).step(changes, { now }).next.cluster, changes };
}
const edits = (...changes) =>
  pcsScript([stepOf(EXAMPLE, changes)])
    .commands[0].split(' &&\n')
    .filter((line) => /^(pcs -f|CIB_file)/.test(line))
    .map((line) => line.replace(/^pcs -f draft.xml |^CIB_file=draft.xml /, ''));
const set = (resource, settings) => ({ op: 'set-resource', resource, settings });

test('edits a private copy of the CIB, and pushes it only if every line succeeds', () => {
  const rule = pcmk.rule('scored-location', 'web-home', { resource: 'web', node: 'db1', score: -50 });
  expect(pcsScript([stepOf(EXAMPLE, [rule])]).commands).toEqual([
    `(
work=$(mktemp -d) &&
trap 'rm -r "$work"' EXIT &&
cd "$work" &&
pcs cluster cib before.xml &&
cp before.xml draft.xml &&
pcs -f draft.xml constraint delete web-home &&
pcs -f draft.xml -- constraint location add web-home web db1 -50 &&
pcs cluster cib-push draft.xml diff-against=before.xml
)`,
  ]);
});

test('lets the cluster settle between two steps, as the preview does', () => {
  const first = stepOf(EXAMPLE, [pcmk.setState('db1', 'maintenance')]);
  const { commands } = pcsScript([first, stepOf(first.after, [pcmk.setState('db1', 'online')])]);
  expect(commands[0]).toMatch(/ standby db1 .*cib-push.*crm_resource --wait.* unstandby db1 .*cib-push/s);
});

test.each([
  ['pcs node standby db1', pcmk.setState('db1', 'maintenance')],
  ['pcs cluster stop db3', pcmk.setState('db3', 'offline')],
  [
    'pcs resource move-with-constraint reports db2',
    { op: 'move-resource', resource: 'reports', node: 'db2' },
  ],
  [
    'pcs resource move-with-constraint postgres-clone db2 --promoted',
    { op: 'move-resource', resource: 'postgres', node: 'db2' },
  ],
  [
    'pcs resource ban web db1',
    pcmk.rule('scored-location', 'cli-ban-web-on-db1', {
      resource: 'web',
      node: 'db1',
      role: 'Started',
      score: -pcmk.INF,
    }),
  ],
  ['pcs constraint delete cli-ban-reports-on-db2', { op: 'delete-rule', id: 'cli-ban-reports-on-db2' }],
])('a single command needs no copy: %s', (command, change) => {
  const { before, after, changes } = stepOf(EXAMPLE, [change]);
  expect(pcsCommands(before, after, changes)).toEqual({ commands: [command], notes: [] });
});

test('keeps pcs from replacing a ban by a second rule for the same node', () => {
  expect(edits(pcmk.prefer('reports', 'db2', 50))).toEqual([
    `cibadmin --create --scope=constraints --xml-text '<rsc_location id="reports-on-db2" rsc="reports" node="db2" score="50"/>'`,
  ]);
});

test("quotes users' text for the shell", () => {
  expect(edits(pcmk.setAttribute('db1', 'note', "it's $(here)"))).toEqual([
    String.raw`node attribute db1 'note=it'\''s $(here)'`,
  ]);
});

test('spells out only the secrets that the draft gives', () => {
  const parameters = { ip: MASK, username: 'operator', password: MASK };
  expect(edits(set('fence', { parameters }), pcmk.setAttribute('db1', 'ipmi_password', 'new'))).toEqual([
    'node attribute db1 ipmi_password=new',
    'stonith update fence username=operator',
  ]);
});

test.each([
  ['gets another class of agent', EXAMPLE, set('reports', { agent: { class: 'systemd', type: 'reports' } })],
  ['shares XML', read('../fixtures/odd-secrets.xml'), set('share2', { parameters: { options: 'ro' } })],
  ['corosync.conf', EXAMPLE, { op: 'set-node', node: 'db1', settings: { votes: 2 } }],
])('gives no commands at all for a draft with a part that has none: %s', (cause, cluster, change) => {
  const step = stepOf(cluster, [pcmk.setAttribute(cluster.nodes[0].name, 'rack', 'a'), change]);
  expect(pcsScript([step])).toEqual({ commands: [], notes: [expect.stringContaining(cause)] });
});

test('writes the same draft for crmsh', () => {
  const rule = pcmk.rule('scored-location', 'web-home', { resource: 'web', node: 'db1', score: -50 });
  const [command] = crmScript([stepOf(EXAMPLE, [rule, pcmk.setState('db3', 'maintenance')])]).commands;
  expect(command.match(/(?<=^CIB_file=draft.xml ).*(?= &&)/gm)).toEqual([
    'crm node attribute db3 set standby on',
    'crm --force configure delete web-home',
    'crm --force configure location web-home web -50: db1',
  ]);
});
