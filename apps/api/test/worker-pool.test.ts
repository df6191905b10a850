import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { Refusal } from '@berth/model';
import { build } from 'rolldown';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { packagePath } from '../src/package-path';
import { WorkerPool } from '../src/workers/worker-pool';

const pool = new WorkerPool();
const folder = await mkdtemp(join(tmpdir(), 'berth-test-'));
const sample = relative(packagePath('dist/server'), join(folder, 'sample'));

beforeAll(async () => {
  await writeFile(join(folder, 'package.json'), '{ "type": "module" }');
  const input = join(import.meta.dirname, 'support/sample.worker.ts');
  await build({ input, platform: 'node', tsconfig: packagePath('tsconfig.json'), output: { dir: folder } });
});
afterAll(async () => {
  await pool.onApplicationShutdown();
  await rm(folder, { recursive: true });
});

test('a refusal crosses the thread whole', async () => {
  const error = await pool.run(sample, 'refuse').catch((error) => error);
  expect(error).toBeInstanceOf(Refusal);
  expect(error).toMatchObject({ code: 'no', message: 'Not this.', details: { hint: 1 }, kind: 'conflict' });
});

test('endless work leaves room for other work, reports progress, and stops when cancelled', async () => {
  const controller = new AbortController();
  let endless: Promise<unknown>;
  await new Promise((onProgress) => {
    endless = pool.run(sample, 'spin', { signal: controller.signal, onProgress }).catch((error) => error);
  });
  expect(await pool.run(sample, 'answer')).toBe(42);
  controller.abort();
  expect(await endless).toMatchObject({ code: 'cancelled' });
});

test('cancelled work gives its thread back', async () => {
  const controller = new AbortController();
  const started = () =>
    new Promise(
      (onProgress) =>
        void pool.run(sample, 'spin', { signal: controller.signal, onProgress }).catch(() => {}),
    );
  await Promise.all(Array.from({ length: pool.size }, started));
  const waiting = pool.run(sample, 'answer');
  controller.abort();
  expect(await waiting).toBe(42);
});

test('long work, however much of it waits, leaves a thread to other work', async () => {
  const controller = new AbortController();
  const options = { isLong: true, signal: controller.signal };
  const long = Array.from({ length: pool.size + 1 }, () =>
    pool.run(sample, 'spin', options).catch((error) => error.code),
  );
  expect(await pool.run(sample, 'answer')).toBe(42);
  controller.abort();
  expect(new Set(await Promise.all(long))).toEqual(new Set(['cancelled']));
});

test('work past its time limit is refused, and the pool goes on', async () => {
  await expect(pool.run(sample, 'spin', { timeLimitMs: 50 })).rejects.toMatchObject({ code: 'time-limit' });
  expect(await pool.run(sample, 'answer')).toBe(42);
});

test('work that a shutdown cuts short is no fault', async () => {
  const stopping = new WorkerPool();
  let endless: Promise<unknown>;
  await new Promise((onProgress) => {
    endless = stopping.run(sample, 'spin', { onProgress }).catch((error) => error);
  });
  await stopping.onApplicationShutdown();
  expect(await endless).toMatchObject({ status: 503, code: 'stopping' });
});
