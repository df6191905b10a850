import { readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { sharedBerth, uniqueName } from './support';

const api = sharedBerth();

const VMIDS = Array.from({ length: 200 }, (_, i) => 100 + i);
const STATE = {
  'ha/resources.cfg': VMIDS.map((vmid) => `ct: ${vmid}\n\n`).join(''),
  'cluster-resources.json': JSON.stringify([
    ...['a', 'b', 'c'].map((node) => ({ type: 'node', node, status: 'online' })),
    ...VMIDS.map((vmid) => ({ type: 'lxc', vmid, node: 'a', status: 'running' })),
  ]),
};
const HARDWARE = {
  'storage.cfg': 'lvmthin: local-lvm\n',
  ...Object.fromEntries(
    VMIDS.map((vmid) => [`nodes/a/lxc/${vmid}.conf`, `rootfs: local-lvm:vm-${vmid}-disk-0\n`]),
  ),
};

function archiveOf(files) {
  const members = Object.entries(files).map(([path, text]) => [path, Buffer.from(text)]);
  return { 'cluster.zip': { base64: Buffer.from(zipSync(Object.fromEntries(members))).toString('base64') } };
}

async function open(files) {
  const name = uniqueName();
  expect((await api.post('/clusters', { name, files })).status).toBe(201);
  return `/clusters/${name}`;
}

const clusterAt = async (at) => (await api.get(`${at}/state`)).body.cluster;

test('an archive, its files by path, and hardware that is added later all give one cluster', async () => {
  const whole = await clusterAt(await open(archiveOf({ ...STATE, ...HARDWARE })));
  expect(whole.resources[199].hardware.volumes).toMatchObject([{ storage: 'local-lvm' }]);
  expect(await clusterAt(await open({ ...STATE, ...HARDWARE }))).toEqual(whole);

  const at = await open(STATE);
  const files = archiveOf({ ...STATE, ...HARDWARE, 'ha/resources.cfg': 'ct: 100\n' });
  expect((await api.put(`${at}/files`, { files, hardwareOnly: true })).body.revision).toBe(2);
  expect(await clusterAt(at)).toEqual(whole);
});

test('files that would lose most of the cluster replace it only once that is confirmed', async () => {
  const at = await open(STATE);
  const files = { 'rules.cfg': 'node-affinity: home\n\tnodes a\n\tresources ct:100\n' };
  expect(await api.put(`${at}/files`, { files })).toMatchObject({
    status: 422,
    body: { code: 'loses-most' },
  });
  expect((await api.put(`${at}/files?dryRun=true`, { files })).body.findings).toContainEqual(
    expect.objectContaining({ code: 'loses-most' }),
  );
  expect((await clusterAt(at)).resources).toHaveLength(200);
  expect((await api.put(`${at}/files`, { files, confirm: true })).status).toBe(200);
  expect((await clusterAt(at)).resources).toEqual([]);
});

test('a timeline is told from the files alone, and gives any of its inputs back', async () => {
  const report = new URL('../../../libs/planning/src/timeline/test/incident.tar.bz2', import.meta.url);
  const files = { report: { base64: readFileSync(report, 'base64') } };
  const { transitions } = (await api.post('/timeline', { files })).body;
  expect(transitions).toHaveLength(101);
  const { cib } = (await api.post('/timeline/input', { files, file: transitions[1].file })).body;
  expect(cib).toContain('execution-date="1799083254"');
  expect((await api.post('/timeline/input', { files, file: 'other' })).status).toBe(422);
  expect((await api.post('/timeline', { files: STATE })).status).toBe(422);
});
