import { expect, test } from 'vitest';
import { proxmox9 } from '../../../libs/proxmox/test/stand-in';
import { useConnections } from './connection-support';
import { sharedBerth } from './support';

const api = sharedBerth();
const { connect } = useConnections(() => api);

const statusOf = ({ facts }, topic) => facts.find((each) => each.topic === topic);

test('a small cluster is known whole at once, and a sync by hand reads its hardware again', async () => {
  const { answer, node, sync, read } = await connect(proxmox9());
  expect(answer.body.facts.filter(({ readAt, problems }) => !readAt || problems.length > 0)).toEqual([]);
  expect(await read('state')).toMatchObject({ revision: 1, cluster: { options: { release: '5.2.0' } } });

  node.state.guests.get('vm:102')!.config.ide2 = 'local-lvm:iso/debian.iso,media=cdrom';
  await sync();
  expect((await read('resources/vm:102')).hardware.volumes).toMatchObject([
    { kind: 'iso' },
    { kind: 'disk' },
  ]);
  expect(JSON.stringify([await read('state'), await read('connection')])).not.toContain('hunter2');
});

test('the rest of a larger cluster is read in the background', async () => {
  const state = proxmox9();
  for (let vmid = 1000; vmid < 1185; vmid++) state.addGuest(`vm:${vmid}`, vmid < 1175 ? 'pve1' : 'pve3');
  const { answer, read } = await connect(state);
  expect(statusOf(answer.body, 'guests').readAt).toBeNull();
  await expect
    .poll(async () => statusOf(await read('connection'), 'guests').readAt, { timeout: 60_000 })
    .not.toBeNull();
  expect((await read('state')).cluster.guests.filter(({ hardware }) => !hardware)).toEqual([]);
  expect((await read('history')).items).toHaveLength(1);
});

test('a node that is down keeps its facts, and the connection says why they grow old', async () => {
  const { answer, node, sync, read } = await connect(proxmox9());
  Object.assign(node.state.nodes.get('pve2')!, { online: false, forgotten: true });
  const { readAt, problems } = statusOf((await sync()).body, 'guests');
  expect([readAt >= statusOf(answer.body, 'guests').readAt, problems]).toEqual([true, ['pve2 is offline.']]);
  expect((await read('resources/vm:101')).hardware.readOn).toBe('pve2');
});

test("an administrator's statements need no write access, and outlast a sync", async () => {
  const { node, sync, read, write } = await connect(proxmox9());
  const { status } = await write(
    { op: 'set-options', options: { 'guests-run-anywhere': true } },
    { op: 'set-resource', resource: 'vm:102', settings: { runsOn: ['pve1', 'pve3'] } },
  );
  node.state.place('vm:102', 'pve3');
  await sync();
  expect([status, node.writes]).toEqual([200, []]);
  expect((await read('options'))['guests-run-anywhere']).toBe(true);
  expect((await read('resources/vm:102')).runsOn).toEqual(['pve1', 'pve3']);
});
