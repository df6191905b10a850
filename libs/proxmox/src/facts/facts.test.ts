import { simulate } from '@berth/engine';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ApiError, AUDITOR, proxmox8, proxmox9, StandIn } from '../../test/stand-in';
import { NodeClient } from '../client/node-client';
import { withLastKnown, withOwnSettings } from '../read/last-known';
import { readSnapshot } from '../read/snapshot';
import { fetchFacts, withFetchedFacts } from './read';
import { scheduleFacts, statusOfFacts } from './schedule';

const MINUTE = 60_000;
let node: StandIn;
let cluster;
let log;

async function serve(state) {
  await node?.stop();
  [node, cluster, log] = [await StandIn.start(state), undefined, {}];
  return state;
}
beforeEach(async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  await serve(proxmox9());
});
afterEach(async () => {
  vi.useRealTimers();
  await node.stop();
});

/** A sync and the refresh that follows it, `later`. Gives the paths that the refresh asked for. */
async function sync(later = 1, requests = Infinity) {
  vi.advanceTimersByTime(later);
  const read = await readSnapshot(node.endpoint);
  cluster = cluster ? withLastKnown(read.cluster, cluster) : read.cluster;
  node.received.length = 0;
  const client = new NodeClient(node.address, node.endpoint);
  const context = { ...read, startedAt: Date.now(), isForced: false };
  for (;;) {
    const schedule = scheduleFacts(cluster, log, context);
    const fetched = await fetchFacts(client, schedule.due, { pauseMs: 0, requests, ms: MINUTE });
    ({ cluster, log } = withFetchedFacts(cluster, schedule.log, fetched));
    if (fetched.length === 0) break;
  }
  await client.close();
  return node.received.map(({ line }) => line.slice(4));
}

const guest = (id) => [...cluster.resources, ...cluster.guests].find((each) => each.id === id);
const status = (topic) => statusOfFacts(log).find((each) => each.topic === topic)!;
const problems = () => statusOfFacts(log).flatMap((each) => each.problems);
const onLocalDisk = (id) => (node.state.guests.get(id)!.config.scsi0 = `local-lvm:vm-${id.slice(3)}-disk-0`);

test.each([
  [proxmox9, '5.2.0'],
  [proxmox8, '4.0.7'],
])('everything is read, and no secret is kept (%#)', async (state, release) => {
  await serve(state());
  await sync();
  expect(problems()).toEqual([]);
  expect(statusOfFacts(log).filter(({ readAt }) => readAt === null)).toEqual([]);
  expect(cluster.options.release).toBe(release);
  expect(cluster.nodes[0]).toMatchObject({ bridges: ['vmbr0'], cpuModel: 'AMD EPYC 7302' });
  expect(guest('ct:200').hardware.volumes).toEqual([{ key: 'rootfs', storage: 'nas', kind: 'disk' }]);
  expect(simulate(cluster).standing().assumptions).toEqual([]);
  expect(JSON.stringify([cluster, log])).not.toContain('hunter2');
  expect(node.received.find(({ line }) => line.endsWith('config'))!.params).toEqual({ current: '1' });
});

test('facts are read again only when they are old, but a new guest at once', async () => {
  const everything = await sync();
  const known = cluster;
  expect(await sync(MINUTE)).toEqual([]);
  expect(cluster).toEqual(known);

  node.state.addGuest('vm:400', 'pve3');
  expect((await sync(MINUTE)).filter((path) => !path.endsWith('replication'))).toEqual([
    '/nodes/pve3/qemu/400/config',
  ]);
  expect(await sync(15 * MINUTE)).toHaveLength(everything.length + 1);
});

test.each([Infinity, 1])('replicas are known, in batches of %d requests', async (requests) => {
  node.state.lists['/cluster/replication'] = [{ id: '102-0', guest: 102, target: 'pve3', schedule: '*/5' }];
  await sync(1, requests);
  expect(guest('vm:102').hardware.replicas).toEqual([
    { node: 'pve3', schedule: '*/5', longestInterval: 300 },
  ]);
});

test('Ceph is read once a storage turns out to be on it', async () => {
  Object.assign(node.state.lists, {
    '/storage': [{ storage: 'nas', type: 'rbd', pool: 'guests' }],
    'ceph/mon': [{ name: 'pve1' }, { name: 'pve2' }],
    'ceph/osd': { root: { children: [{ type: 'host', name: 'pve3', children: [{ type: 'osd', in: 1 }] }] } },
    'ceph/pool': [{ pool_name: 'guests', size: 3, min_size: 2 }],
  });
  await sync();
  expect(cluster.infrastructure.ceph).toEqual({
    monitors: ['pve1', 'pve2'],
    osdHosts: ['pve3'],
    pools: [{ name: 'guests', size: 3, minSize: 2 }],
  });
});

test('the facts of a node that is down are kept, with their age, and read when it returns', async () => {
  await sync();
  const [{ readAt }, { hardware }] = [status('guests'), guest('vm:101')];
  Object.assign(node.state.nodes.get('pve2')!, { online: false, forgotten: true });
  expect((await sync(60 * MINUTE)).filter((path) => path.includes('pve2'))).toEqual([]);
  expect(status('guests')).toEqual({ topic: 'guests', readAt, problems: ['pve2 is offline.'] });
  expect([guest('vm:101').hardware, cluster.nodes[1].bridges]).toEqual([hardware, ['vmbr0']]);

  Object.assign(node.state.nodes.get('pve2')!, { online: true, forgotten: false });
  expect(await sync()).toContain('/nodes/pve2/qemu/101/config');
  expect(problems()).toEqual([]);
});

test('a recovery leaves local disks behind for good, and an offline migration takes them along', async () => {
  const { state } = node;
  for (const id of ['vm:101', 'vm:300']) onLocalDisk(id);
  await sync();
  state.guests.get('vm:300')!.node = 'pve3';
  await sync();
  expect(guest('vm:300').hardware.volumesOn).toBe('pve3');

  state.nodes.get('pve2')!.online = false;
  Object.assign(state.guests.get('vm:101')!, { node: 'pve3', running: false });
  state.services.set('vm:101', { node: 'pve3', state: 'error' });
  await sync();
  state.nodes.get('pve2')!.online = true;
  expect(await sync(60 * MINUTE)).toContain('/nodes/pve3/qemu/101/config');
  expect(guest('vm:101').hardware.volumesOn).toBe('pve2');
});

test.each([
  ['/storage/nas', 'storage', 'Datastore.Audit on /storage/nas'],
  ['/mapping', 'mappings', 'Mapping.Audit on /mapping and below'],
  ['/sdn/zones/localnetwork', 'bridges', 'SDN.Audit on /sdn/zones/localnetwork'],
])('a list that NoAccess on %s would shorten counts as not read', async (path, topic, missing) => {
  node.state.permissions = { '/': AUDITOR, [path]: {} };
  await sync();
  expect(status(topic)).toEqual({ topic, readAt: null, problems: [`The token lacks ${missing}.`] });
  expect(status('guests').problems).toEqual([]);
});

test('a node that does not answer is asked once, and again after a while', async () => {
  node.intercept = ({ line }) => {
    if (line.includes('/nodes/pve2/')) throw new ApiError(595, 'Connection timed out');
  };
  expect((await sync()).filter((path) => path.includes('pve2'))).toHaveLength(1);
  expect(status('guests')).toMatchObject({ readAt: null, problems: [expect.stringContaining('595')] });
  expect([guest('vm:100').hardware?.readOn, guest('vm:101').hardware]).toEqual(['pve1', undefined]);

  node.intercept = undefined;
  expect(await sync(MINUTE)).toEqual([]);
  await sync(5 * MINUTE);
  expect(problems()).toEqual([]);
});

test('a reply that cannot be read spoils only its own facts', async () => {
  node.state.guests.get('vm:102')!.config.scsi0 = 'hunter2';
  node.intercept = ({ line }, response) => line === 'GET /storage' && Boolean(response.end('{"data":7}'));
  await sync();
  expect(status('storage')).toMatchObject({ readAt: null, problems: [expect.any(String)] });
  expect(status('guests').problems).toEqual([expect.stringMatching(/102.*scsi0/)]);
  expect(guest('vm:100').hardware).toBeDefined();
  expect(JSON.stringify(log)).not.toContain('hunter2');
});

test("an administrator's statements survive a sync, and can be withdrawn", async () => {
  await sync();
  const bare = cluster;
  cluster = simulate(cluster).step(
    [
      { op: 'set-options', options: { 'guests-run-anywhere': true } },
      { op: 'set-resource', resource: 'vm:100', settings: { runsOn: ['pve1'] } },
    ],
    { now: new Date() },
  ).next.cluster;
  await sync(60 * MINUTE);
  expect([cluster.options['guests-run-anywhere'], guest('vm:100').runsOn]).toEqual([true, ['pve1']]);
  expect(withOwnSettings(cluster, bare)).toEqual(bare);
});
