import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { proxmox9, TOKEN } from '../../../libs/proxmox/test/stand-in';
import { useConnections } from './connection-support';
import { createStorage, runBerth, startBerth, type RunningBerth, type Storage } from './support';

let storage: Storage;
let berth: RunningBerth;
beforeAll(async () => {
  storage = await createStorage();
  berth = await startBerth({ storage, env: { BERTH_LOG_LEVEL: 'debug' } });
});
afterAll(() => berth.stop().then(storage.remove));
const { connect } = useConnections(() => berth.api);

test('syncs go on by themselves after a restart, with the hardware kept, and no secret shows anywhere', async () => {
  const { node, name, answer, read, sync } = await connect(proxmox9(), { intervalSeconds: 5 });
  node.state.quorate = false;
  const failed = await sync();
  node.state.quorate = true;
  const { stdout, stderr } = await berth.stop();
  const file = join(storage.env.BERTH_DATA_DIR, 'backup.gz');
  await runBerth(['backup', file], storage.env);
  const backup = gunzipSync(await readFile(file)).toString();
  node.state.place('vm:102', 'pve3');
  node.received.length = 0;

  berth = await startBerth({ storage });
  await expect
    .poll(async () => (await read('state')).placement['vm:102'].nodes, { timeout: 60_000 })
    .toEqual(['pve3']);
  expect((await berth.api.get('//metrics')).body).toContain(`berth_sync_age_seconds{cluster="${name}"}`);

  const { cluster } = await read('state');
  expect([cluster.infrastructure.storages.length, cluster.resources[0].hardware.readOn]).toEqual([2, 'pve3']);
  expect(node.received.filter(({ line }) => line.includes('/nodes/'))).toEqual([]);

  expect(backup).toContain(TOKEN.id);
  expect(backup).not.toContain('hunter2');
  const shown = [
    answer.body,
    failed.body,
    await read('connection'),
    await read('history'),
    backup,
    stdout,
    stderr,
  ];
  expect(JSON.stringify(shown)).not.toContain(TOKEN.secret);
});
