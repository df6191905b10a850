import { readFileSync } from 'node:fs';
import { simulate } from '@berth/engine';
import { changeSchema, MASK } from '@berth/model';
import { expect, test } from 'vitest';
import { importFiles, pcsCommands } from '../..';

const xml = readFileSync(
  new URL('../../../../../examples/pacemaker-database/cib.xml', import.meta.url),
  'utf8',
);
const { cluster } = importFiles({ 'cib.xml': xml });

function script(...written) {
  const [now, changes] = [new Date(0), written.map((change) => changeSchema.parse(change))];
  return pcsCommands(cluster, simulate(cluster, now).step(changes, { now }).next.cluster, changes);
}
const edits = (...changes) =>
  script(...changes)
    .commands.slice(2, -1)
    .map((line) => line.replace('pcs -f draft.xml ', ''));

test('replaces a rule in a copy of the CIB, and pushes that at once', () => {
  const rule = { type: 'scored-location', id: 'web-home', resource: 'web', node: 'db1', score: -50 };
  expect(script({ op: 'put-rule', rule }).commands).toEqual([
    'pcs cluster cib before.xml',
    'cp before.xml draft.xml',
    'pcs -f draft.xml constraint delete web-home',
    'pcs -f draft.xml -- constraint location add web-home web db1 -50',
    'pcs cluster cib-push draft.xml diff-against=before.xml',
  ]);
});

test("quotes users' text for the shell", () => {
  expect(edits({ op: 'set-node-attribute', node: 'db1', name: 'note', value: "it's $(here)" })).toEqual([
    String.raw`node attribute db1 'note=it'\''s $(here)'`,
  ]);
});

test('spells out only the parameters that the draft gives', () => {
  const parameters = { ip: MASK, username: 'operator', password: MASK };
  expect(edits({ op: 'set-resource', resource: 'fence', settings: { parameters } })).toEqual([
    'stonith update fence username=operator',
  ]);
});

test('says what pcs cannot do', () => {
  const rule = {
    type: 'scored-location',
    id: 'both',
    sets: [{ resources: ['web', 'backup'] }],
    node: 'db1',
    score: 5,
  };
  expect(script({ op: 'put-rule', rule })).toEqual({
    commands: [],
    notes: [expect.stringContaining('both')],
  });
});
