import { expect, test } from 'vitest';
import { listExamples } from '../../src/clusters/examples';
import { fuzzImports } from '../fuzz/fuzz-imports';
import { fuzzRoutes } from '../fuzz/fuzz-routes';
import { fuzzTexts } from '../fuzz/fuzz-texts';
import { berthForTest, storageForTest } from '../support/for-test';
import { usePostgres } from './postgres';

const postgres = usePostgres();
const SEED = Number(process.env.FUZZ_SEED ?? 1);
const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 15);

/** The examples take turns on the two databases, and the next seed swaps them. */
const CASES = (await listExamples()).toReversed().map(({ id: example }, i) => ({
  example,
  database: (SEED + i) % 2 ? 'embedded' : 'server',
  seed: SEED * 100 + i,
}));

const start = async (database: string) =>
  berthForTest({ storage: await storageForTest(database === 'server' ? postgres.url : '') });

function report(what: string, { faults, requests, accepted }, { stderr }) {
  const errors = stderr.split('\n').filter((line) => line.includes('"level":"error"'));
  expect([...faults, ...errors.map((line) => line.slice(0, 700))]).toEqual([]);
  expect(accepted).toBeGreaterThan(0);
  console.log(`${what}: ${requests} requests, ${accepted} accepted`);
}

test.each(CASES)(
  '$example, $database: no route or importer fails, hangs or half writes',
  async ({ example, database, seed }) => {
    const { api, stop, output, storage } = await start(database);
    report('damaged imports', await fuzzImports(api, example, ROUNDS * 10, seed), output);
    const { state, path, ...tally } = await fuzzRoutes(api, example, ROUNDS, seed);
    report('routes', tally, output);

    // What the process has in memory is what it stored.
    await stop();
    expect((await (await berthForTest({ storage })).api.get(path)).body.cluster).toEqual(state.cluster);
  },
);

test.each(['embedded', 'server'])(
  "%s: nor does Proxmox's API, or a node group manifest",
  async (database) => {
    const { api, output } = await start(database);
    report('damaged texts', await fuzzTexts(api, ROUNDS, SEED * 100 + database.length), output);
  },
);
