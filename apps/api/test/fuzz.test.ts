import { expect, test } from 'vitest';
import { fuzzRoutes } from './fuzz/fuzz-routes';
import { berthForTest } from './support';

// A short run. The drills make a long one on every example.
test('no route fails, hangs or half writes on seeded nonsense', async () => {
  const { api } = await berthForTest();
  const [example] = (await api.get('/examples')).body.items;
  const { faults, accepted, requests } = await fuzzRoutes(api, example.id, 4, 1);
  expect(faults).toEqual([]);
  expect(accepted).toBeGreaterThan(requests / 10);
});
