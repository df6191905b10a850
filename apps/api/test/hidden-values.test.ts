import { pcmk } from '@berth/testing';
import { expect, test } from 'vitest';
import { issueToken, sharedBerth, uniqueName } from './support';

const api = sharedBerth();

async function example() {
  const name = uniqueName();
  await api.post('/clusters', { name, example: 'pacemaker-database' });
  return `/clusters/${name}`;
}

test("importing an operator's masked export again leaves every hidden value as it is", async () => {
  const at = await example();
  const whole = (await api.get(`${at}/export`)).body.files;
  const { client: operator } = await issueToken(api, 'operator');
  const { files } = (await operator.get(`${at}/export`)).body;
  expect([whole, files].map((each) => each['cib.xml'].includes('example-only'))).toEqual([true, false]);

  expect((await operator.put(`${at}/files`, { files })).status).toBe(200);
  expect((await api.get(`${at}/export`)).body.files).toEqual(whole);
});

test.each(['preview', 'explain', 'resilience'])(
  "a viewer's guess at a parameter gets the same answer from /%s, right or wrong",
  async (route) => {
    const at = await example();
    const { client: viewer } = await issueToken(api, 'viewer');
    const test = {
      test: 'attribute',
      attribute: 'guess',
      operation: 'eq',
      value: 'password',
      valueSource: 'param',
    };
    const probe = pcmk.rule('scored-location', 'probe', {
      resource: 'fence',
      clauses: [{ score: pcmk.INF, when: { test: 'all', of: [test] } }],
    });
    const guess = async (value) => {
      const steps = [{ changes: [pcmk.setAttribute('db3', 'guess', value), probe] }];
      return (
        await viewer.post(`${at}/${route}`, { steps, ...(route === 'explain' && { resources: ['fence'] }) })
      ).body;
    };
    const right = await guess('example-only');
    expect(right.code).toBe('hidden-value-tested');
    expect(await guess('wrong')).toEqual(right);
  },
);
