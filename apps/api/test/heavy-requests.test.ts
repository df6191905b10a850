import { fail, pcmk } from '@berth/testing';
import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { workload } from '../../../bench/workloads';
import { berthForTest, issueToken, sharedBerth, uniqueName } from './support';

const api = sharedBerth();
const ROUNDS = 20;

const expiredRules = range(150).map((i) => {
  const when = {
    test: 'date',
    operation: 'date_spec',
    calendar: { years: '2005', weekdays: '1-5', hours: '9-16' },
  };
  const clauses = [{ score: 10, when: { test: 'all', of: [when] } }];
  return pcmk.rule('scored-location', `expired-${i}`, { resource: 'backup', clauses });
});
const patterns = range(8).map((i) => {
  const pattern = `${'.{1000}'.repeat(584)}${i}`;
  return pcmk.rule('scored-location', `pattern-${i}`, { pattern, node: 'db1', score: 1 });
});

const apart = range(30).map((i) => `apart-${i}`);
const exponentialColocation = [
  ...apart.map((id) => pcmk.primitive(id)),
  pcmk.rule('scored-colocation', 'apart', { sets: [{ resources: apart }], score: -pcmk.INF }),
];
const fortySteps = (first) => [first, ...range(39).map((i) => [pcmk.setAttribute('db1', 'a', i)])];

test.each([
  ['150 expired date rules in 40 steps', fortySteps(expiredRules), { isSlow: false }],
  ['33 kB of patterns', [patterns], { isSlow: false }],
  ['colocations that take exponential time', fortySteps(exponentialColocation), { isSlow: true }],
])("the server answers while it works on a viewer's %s", async (_, steps, { isSlow }) => {
  const name = uniqueName();
  await api.post('/clusters', { name, example: 'pacemaker-database' });
  const { client: viewer } = await issueToken(api, 'viewer');
  const at = `/clusters/${name}/preview`;
  const leave = new AbortController();
  const statuses: number[] = [];
  const asking = (async () => {
    const body = { steps: steps.map((changes) => ({ changes })) };
    for (;;) statuses.push((await viewer.call('POST', at, body, {}, leave.signal)).status);
  })().catch((error) => error.name);

  for (const _ of range(ROUNDS)) {
    expect((await api.get('//healthz')).status).toBe(200);
    expect((await api.post(at, { steps: [{ changes: [fail('db2')] }] })).status).toBe(200);
  }
  leave.abort();
  expect(await asking).toBe('AbortError');
  // Had each of them waited for a heavy request, there would have been as many of those.
  if (isSlow) expect(statuses.length).toBeLessThan(ROUNDS);
  expect(statuses.filter((status) => status !== 200 && status !== 422)).toEqual([]);
});

test('large answers that clients do not take are limited, and others are served meanwhile', async () => {
  const { api } = await berthForTest();
  await api.post('/clusters', {
    name: 'large',
    files: workload('proxmox', { nodes: 32, resources: 3000, seed: 1 }),
  });
  const leave = new AbortController();
  const askWithoutReading = () =>
    fetch(`${api.url}/api/v1/clusters/large/scores`, { headers: api.headers, signal: leave.signal });

  const answers = [await askWithoutReading()];
  const fitting = Math.floor(2 ** 28 / Number(answers[0].headers.get('content-length')));
  while (answers.length <= fitting) answers.push(await askWithoutReading());
  expect(answers.map(({ status }) => status)).toEqual([...Array(fitting).fill(200), 503]);
  expect((await api.get('/clusters/large/scores?limit=5')).body.items).toHaveLength(5);
  await answers[0].arrayBuffer();
  expect((await api.get('/clusters/large/scores')).body.items).toHaveLength(3000);
  leave.abort();
});
