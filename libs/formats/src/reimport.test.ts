import { omit, omitBy, pick } from 'es-toolkit';
import { expect, test } from 'vitest';
import { importFiles, reimportFiles } from '.';
import { EQUIPPED, REPLIES } from '../test/hardware';
import { CLEAN, RULES } from '../test/samples';

const CORE = ['cluster-resources.json', 'ha/resources.cfg'];
const [core, hardware] = [pick(EQUIPPED, CORE), omit(EQUIPPED, CORE)];
const [bare, equipped] = [core, EQUIPPED].map((files) => importFiles(files).cluster);
const codes = ({ findings }) => findings.map(({ code }) => code);

test('files of hardware alone add to the stored cluster', () => {
  const result = reimportFiles({ ...bare, rules: RULES }, hardware);
  expect(result.cluster).toEqual({ ...equipped, rules: RULES });
  expect(codes(result)).toEqual(['hardware-only']);
});

test('the hardware can be taken out of a whole archive, which leaves the rules made in Berth', () => {
  const stored = { ...bare, rules: RULES };
  expect(reimportFiles(stored, EQUIPPED, { hardwareOnly: true }).cluster).toEqual({
    ...equipped,
    rules: RULES,
  });
  expect(reimportFiles(stored, EQUIPPED).cluster).toEqual(equipped);
  expect(() => reimportFiles(stored, core, { hardwareOnly: true })).toThrow('nothing of hardware');
});

test('what no file tells is kept: hardware, racks, and where guests are said to run', () => {
  const stored = {
    ...equipped,
    options: { ...equipped.options, 'guests-run-anywhere': true, 'quorum-device-votes': 0 },
    nodes: equipped.nodes.map((node) => ({ ...node, attributes: { rack: '1' } })),
    resources: equipped.resources.map((resource) => ({ ...resource, runsOn: ['a'] })),
  };
  const result = reimportFiles(stored, core);
  expect(result.cluster).toEqual(stored);
  expect(codes(result)).toEqual(['kept-hardware']);
});

test('a node that is down keeps its bridges, and a removed job or mapping goes', () => {
  const later = {
    ...omitBy(EQUIPPED, (_, name) => /^nodes\/a\/\w+\.json/.test(name)),
    'replication.cfg': '',
    'mapping/usb.cfg': '',
  };
  const { nodes, resources, infrastructure } = reimportFiles(equipped, later).cluster;
  expect(nodes).toEqual(equipped.nodes);
  expect(resources.flatMap(({ hardware }) => hardware.replicas)).toEqual([]);
  expect(infrastructure.mappings.map(({ id }) => id)).toEqual(['gpu', 'share']);
});

test.each([
  ['running', { volumesOn: 'b', replicas: [{ node: 'a' }] }],
  ['stopped', { volumesOn: 'a', replicas: [{ node: 'b' }] }],
])('kept volumes follow a guest to another node only if it runs there: %s', (status, expected) => {
  const rows = REPLIES['/cluster/resources'].map((row) =>
    row.vmid === 100 ? { ...row, node: 'b', status } : row,
  );
  const { cluster } = reimportFiles(equipped, { ...core, 'cluster-resources.json': JSON.stringify(rows) });
  expect(cluster.resources[0].hardware).toMatchObject(expected);
});

test('a guest that failed after a recovery has left its volumes behind', () => {
  const rows = REPLIES['/cluster/resources'].map((row) =>
    row.vmid === 200 ? { ...row, node: 'a', status: 'stopped', hastate: 'error' } : row,
  );
  const { cluster } = reimportFiles(equipped, {
    ...core,
    'cluster-resources.json': JSON.stringify(rows),
    'nodes/a/lxc/200.conf': EQUIPPED['nodes/b/lxc/200.conf'],
  });
  expect(cluster.resources[2]).toMatchObject({ node: 'a', hardware: { volumesOn: 'b' } });
});

test.each([
  [{ 'rules.cfg': CLEAN }, '1 of 3 nodes and 3 of 3 resources'],
  [{ 'rules.cfg': '' }, '3 of 3 nodes and 3 of 3 resources'],
  [pick(EQUIPPED, ['ha/resources.cfg']), '3 of 3 resources'],
])('files that lose most of the cluster need a confirmation: %#', (files, losses) => {
  expect(() => reimportFiles(bare, files)).toThrow(
    expect.objectContaining({ code: 'loses-most', message: expect.stringContaining(losses) }),
  );
  expect(codes(reimportFiles(bare, files, { confirmed: true }))).toContain('loses-most');
});
