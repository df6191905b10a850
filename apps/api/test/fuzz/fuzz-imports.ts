import fc from 'fast-check';
import { exampleFiles } from '../../src/clusters/examples';
import type { Client } from '../support/client';
import { damaged } from './damage';

const CLUSTER = '/clusters/damaged';

/** Imports an example with one file damaged. It must be refused and leave nothing, or else be a cluster that works. */
export async function fuzzImports(api: Client, example: string, rounds: number, seed: number) {
  const intact = await exampleFiles(example);
  const damagedFile = fc.oneof(
    ...Object.entries(intact).map(([name, text]) => damaged(text).map((text) => ({ name, text }))),
  );
  const tally = { requests: rounds, accepted: 0, faults: [] as string[] };

  for (const [round, { name, text }] of fc.sample(damagedFile, { seed, numRuns: rounds }).entries()) {
    const check = (what: string, { status, body }, ...allowed: number[]) => {
      if (allowed.includes(status)) return;
      const lines = text.split('\n').filter((line) => !intact[name].includes(line));
      tally.faults.push(
        `round ${round}, ${name}, ${what}: ${status} ${body.detail} ${JSON.stringify(lines).slice(0, 400)}`,
      );
    };
    const imported = await api.post('/clusters', { name: 'damaged', files: { ...intact, [name]: text } });
    check('import', imported, 201, 422);
    if (imported.status !== 201) {
      check('leftover', await api.get(CLUSTER), 404);
      continue;
    }
    tally.accepted++;
    const include = ['placement', 'scores', 'loads', 'ruleStates'];
    check('preview', await api.post(`${CLUSTER}/preview`, { steps: [{ changes: [] }], include }), 200);
    // Damage can leave a constraint without its resource, and Pacemaker would not load such an export.
    const exported = await api.get(`${CLUSTER}/export`);
    check('export', exported, exported.body.code === 'rejected-by-pacemaker' ? 422 : 200);
    await api.delete(CLUSTER);
  }
  return tally;
}
