import { preview, simulate } from '@berth/engine';
import { importFiles } from '@berth/formats';
import { NOW, proxmoxCluster, proxmoxHistory, request, seeded } from '@berth/testing';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ClusterStore } from '../src/clusters';
import { ClustersService } from '../src/clusters/clusters.service';
import { exampleFiles, listExamples } from '../src/clusters/examples';
import { ClusterReader } from '../src/clusters/storage/cluster-reader';
import { ClusterRows } from '../src/clusters/storage/cluster-rows';
import { ItemSets } from '../src/clusters/storage/item-sets';
import { Compute } from '../src/compute';
import { DatabaseServer } from '../src/database/database-server';
import { uniqueName } from './support';
import { openInProcess } from './support/in-process';

const actor = { name: 'admin', role: 'administrator' };
let berth;
beforeAll(async () => (berth = await openInProcess()));
afterAll(() => berth.close());

/** A store with nothing cached, as after a restart. */
function freshStore() {
  const [server, rows, sets, compute] = [DatabaseServer, ClusterRows, ItemSets, Compute].map((part) =>
    berth.app.get(part),
  );
  const reader = new ClusterReader(berth.dataSource, server, rows);
  return new ClusterStore(berth.dataSource, reader, rows, sets, compute);
}
const reload = async (name) => (await freshStore().read(name)).cluster;
const write = (name, step) =>
  new ClustersService(freshStore(), berth.app.get(Compute)).writeStandalone(name, actor, () => ({
    steps: [step],
  }));

async function create(cluster) {
  const name = uniqueName();
  await freshStore().create(name, { actor, after: cluster });
  return name;
}

test('writes, with the cluster reloaded between them, end where the same steps previewed do', () =>
  fc.assert(
    fc.asyncProperty(
      fc.oneof(proxmoxHistory(), proxmoxHistory({ withGroups: true })),
      async ({ cluster, steps }) => {
        const name = await create(cluster);
        const [accepted, results] = [[], []];
        for (const step of steps) {
          const written = await write(name, step).catch(
            (error) => expect(error.name).toBe('Refusal') && undefined,
          );
          if (!written) continue;
          accepted.push(step);
          results.push(...written.steps);
        }
        const previewed = preview(simulate(cluster, NOW), { steps: accepted }, NOW);
        expect(results).toEqual(previewed.steps);
        expect(await reload(name)).toEqual(previewed.end.cluster);
      },
    ),
    seeded(40),
  ));

test('every example is stored whole', async () => {
  for (const { id } of await listExamples()) {
    const { cluster } = importFiles(await exampleFiles(id));
    expect(await reload(await create(cluster))).toEqual(cluster);
  }
});

test('a write touches only the rows that it changes', async () => {
  const name = await create(proxmoxCluster({ on: { pve1: ['vm:100', 'vm:101', 'vm:102'] } }));
  const { itemSet } = await freshStore().read(name);
  const versions = () =>
    berth.dataSource.query('SELECT id, xmin::text FROM resources WHERE set_id = $1 ORDER BY id', [itemSet]);
  const before = await versions();
  await write(name, { changes: [request('vm:101', 'stopped')] });
  expect((await versions()).filter(({ xmin }, i) => xmin !== before[i].xmin)).toMatchObject([
    { id: 'vm:101' },
  ]);
});

test('document order survives an item that is deleted and added again in one step', async () => {
  const name = await create(proxmoxCluster({ on: { pve1: ['vm:100', 'vm:101'] } }));
  const changes = [
    { op: 'delete-resource', resource: 'vm:100' },
    { op: 'add-resource', resource: { id: 'vm:100' } },
  ];
  await write(name, { changes });
  expect((await reload(name)).resources.map(({ id }) => id)).toEqual(['vm:101', 'vm:100']);
});

describe('a write of many rows', () => {
  const ids = Array.from({ length: 4500 }, (_, i) => `vm:${100 + i}`);
  const large = (order = ids) => proxmoxCluster({ on: { pve1: order } });
  const countOrphans = async () =>
    (await berth.dataSource.query('SELECT FROM item_sets WHERE cluster_id IS NULL')).length;
  const replace = (name, cluster, more) =>
    freshStore().update(name, () => ({ kind: 'import', actor, after: cluster, ...more }));

  test('replaces the items whole, takes further writes, and leaves nothing behind', async () => {
    const name = await create(large());
    const { itemSet } = await freshStore().read(name);
    await replace(name, large(ids.toReversed()));
    await write(name, { changes: [{ op: 'add-resource', resource: { id: 'vm:9999', node: 'pve1' } }] });
    expect((await reload(name)).resources.map(({ id }) => id)).toEqual([...ids.toReversed(), 'vm:9999']);
    expect(await berth.dataSource.query('SELECT FROM resources WHERE set_id = $1', [itemSet])).toEqual([]);
    expect(await countOrphans()).toBe(0);
  });

  test('changes nothing if its transaction fails', async () => {
    const name = await create(large());
    const inTransaction = () => Promise.reject(new Error('No.'));
    await expect(replace(name, large(ids.toReversed()), { inTransaction })).rejects.toThrow('No.');
    expect(await reload(name)).toEqual(large());
    expect(await countOrphans()).toBe(0);
  });

  test('that a crash cut short is cleared away at a later start', async () => {
    await berth.dataSource.query(
      `INSERT INTO item_sets VALUES (gen_random_uuid(), NULL, now() - interval '1 day'), (gen_random_uuid(), NULL, now())`,
    );
    await berth.app.get(ItemSets).onApplicationBootstrap();
    expect(await countOrphans()).toBe(1);
  });
});

test('the entities need no further migration', async () => {
  const { upQueries } = await berth.dataSource.driver.createSchemaBuilder().log();
  expect(upQueries.map(({ query }) => query)).toEqual([]);
});
