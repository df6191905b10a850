import { preview, simulate } from '@berth/engine';
import { exportFiles, importFiles } from '@berth/formats';
import { fail, pcmk } from '@berth/testing';
import { expect, test } from 'vitest';
import { workload } from '../../../bench/workloads';
import { berthForTest, storageForTest } from './support';

const files = workload('pacemaker', { nodes: 128, resources: 2600, seed: 3 });
const plain = (value) => JSON.parse(JSON.stringify(value));

test('a large cluster answers as the engine does, and again after a restart', async () => {
  const start = simulate(importFiles(files).cluster, new Date());
  const steps = [
    { changes: [fail('node002')] },
    { changes: [pcmk.primitive('extra', { parameters: { key: 'hidden' } })] },
  ];
  const storage = await storageForTest();
  const first = await berthForTest({ storage });

  expect((await first.api.post('/clusters', { name: 'large', files })).body.counts.resources).toBe(2600);
  const previewed = (await first.api.post('/clusters/large/preview', { steps })).body;
  const expected = preview(start, { steps }, new Date());
  expect(previewed).toEqual({ revision: 1, steps: plain(expected.steps) });
  expect((await first.api.post('/clusters/large/changes', { steps })).body).toEqual({
    ...previewed,
    revision: 2,
  });
  const state = (await first.api.get('/clusters/large/state')).body;
  expect(state).toMatchObject(plain({ placement: expected.end.placement(), loads: expected.end.loads() }));
  expect(JSON.stringify(state)).not.toContain('hidden');
  await first.stop();

  const { api } = await berthForTest({ storage });
  expect((await api.get('/clusters/large/state')).body).toEqual(state);
  const exported = (await api.get('/clusters/large/export')).body.files;
  expect(exported).toEqual(exportFiles(expected.end.cluster, { withSecrets: true }).files);

  const comments = start.cluster.resources.map(({ id }) => ({
    op: 'set-resource',
    resource: id,
    settings: { comment: 'New.' },
  }));
  await api.post('/clusters/large/changes', { changes: comments });
  expect((await api.get('/clusters/large/history/3')).body.diff.resources).toHaveLength(2600);
  expect((await api.get('/clusters/large/history/3/undo')).body.steps).toEqual([
    { changes: comments.map((change) => ({ ...change, settings: { comment: null } })) },
  ]);

  const { diff } = (await api.put('/clusters/large/files', { files })).body;
  expect(diff.resources).toContainEqual({ before: expect.objectContaining({ id: 'extra' }) });
  expect((await api.get('/clusters/large/placement')).body).toEqual(plain(start.placement()));
});
