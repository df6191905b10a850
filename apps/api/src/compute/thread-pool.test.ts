import { Refusal } from '@berth/model';
import { fail, proxmoxCluster } from '@berth/testing';
import { range } from 'es-toolkit';
import { afterAll, expect, test } from 'vitest';
import { parseInSlices } from './sliced-json';
import { ThreadPool } from './thread-pool';

const pool = new ThreadPool();
afterAll(() => pool.close());

const subjectOf = (name, on) => ({ name, revision: 1, connected: false, cluster: proxmoxCluster({ on }) });
const small = subjectOf('small', { pve1: ['vm:100'], pve2: [], pve3: [] });
const large = subjectOf(
  'large',
  Object.fromEntries(range(100).map((n) => [`pve${n}`, range(100).map((i) => `vm:${100 + 100 * n + i}`)])),
);

const nodesOf = async (subject) =>
  (await parseInSlices((await pool.run('placement', subject)).json))['vm:100'].nodes;

/** Resolves once a job that takes minutes reports progress. */
function startLongJob(caller = {}, limits = {}, on = pool) {
  return new Promise((resolve) => {
    const onProgress = () => resolve({ ending });
    const question = { failures: 2, timeLimit: 300 };
    const ending = on
      .run('sweep', { ...large, caller: { ...caller, onProgress } }, question, limits)
      .catch((error) => error);
    void ending.then(onProgress);
  });
}

test('a refusal crosses the thread whole', async () => {
  const steps = [{ changes: [{ op: 'fail-resource', resource: 'vm:100', node: 'pve1' }] }];
  const error = await pool.run('write', small, { steps }).catch((error) => error);
  expect(error).toBeInstanceOf(Refusal);
  expect(error).toMatchObject({ code: 'preview-only', kind: 'invalid', details: { steps: [{}] } });
});

test('a job runs on the cluster that it was given, whatever its worker had under that name', async () => {
  const { end } = await pool.run('write', small, { steps: [{ changes: [fail('pve1')] }] });
  const namesake = subjectOf('small', { other: ['vm:100'] });
  const found = [];
  for (const subject of [{ ...small, cluster: end }, small, namesake, small])
    found.push(await nodesOf(subject));
  pool.forget('small');
  expect([...found, await nodesOf(small)]).toEqual([['pve2'], ['pve1'], ['other'], ['pve1'], ['pve1']]);
});

test('long jobs, however many wait, leave a thread to other jobs on any cluster', async () => {
  const controller = new AbortController();
  const long = range(pool.size + 1).map(() => startLongJob({ signal: controller.signal }, { isLong: true }));
  await long[0];
  expect([await nodesOf(small), await nodesOf(large)]).toEqual([['pve1'], ['pve0']]);
  controller.abort();
  for (const { ending } of await Promise.all(long)) expect(await ending).toMatchObject({ code: 'cancelled' });
});

test('cancelled jobs give their threads back', async () => {
  const controller = new AbortController();
  await Promise.all(range(pool.size).map(() => startLongJob({ signal: controller.signal })));
  const waiting = nodesOf(small);
  controller.abort();
  expect(await waiting).toEqual(['pve1']);
});

test('a job past its time limit is refused, and the pool goes on', async () => {
  const { ending } = await startLongJob({}, { seconds: 0.05 });
  expect(await ending).toMatchObject({ code: 'time-limit' });
  expect(await nodesOf(small)).toEqual(['pve1']);
});

test('a job that a shutdown cuts short is no fault', async () => {
  const stopping = new ThreadPool();
  const { ending } = await startLongJob({}, {}, stopping);
  await stopping.close();
  expect(await ending).toMatchObject({ status: 503, code: 'stopping' });
});
