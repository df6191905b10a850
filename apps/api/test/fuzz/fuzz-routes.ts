import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import { mapValues } from 'es-toolkit';
import fc from 'fast-check';
import type { Client } from '../support/client';
import { fromJsonSchema } from './from-json-schema';

const CLUSTER = 'fuzzed';
const HANG_MS = 90_000;

/**
 * Sends every documented route `rounds` seeded requests, on a cluster made from `example`.
 * Gives what went wrong: a server error, a hang, an error that is no problem document, or a refusal that wrote.
 */
export async function fuzzRoutes(api: Client, example: string, rounds: number, seed: number) {
  const stateOf = async () => (await api.get(`/clusters/${CLUSTER}/state`)).body;
  const reset = async () => {
    await api.delete(`/clusters/${CLUSTER}`);
    await api.post('/clusters', { name: CLUSTER, example });
    return stateOf();
  };
  let state = await reset();
  const document = (await api.get('//api/openapi.json')).body;
  const anyFor = fromJsonSchema(document, hintsOf(state.cluster));
  const deadEnd = await openDeadEnd();
  const tally = { requests: 0, accepted: 0, faults: [] as string[] };

  for (const [template, operations] of Object.entries(document.paths)) {
    if (template.endsWith('/events')) continue;
    for (const [method, operation] of Object.entries(operations)) {
      const requests = fc.sample(requestFor(template, operation, anyFor), { seed, numRuns: rounds });
      for (const { path, body } of requests) {
        // A route that connects somewhere is only ever given the fuzzer's own port.
        if (body?.addresses) body.addresses = [deadEnd.address];
        if (body?.url) body.url = `http://${deadEnd.address}/`;
        if (body?.host) Object.assign(body, { host: '127.0.0.1', port: deadEnd.port });
        const text = JSON.stringify(body);
        const answer = await api
          .call(method.toUpperCase(), `/${path}`, text, {}, AbortSignal.timeout(HANG_MS))
          .catch((error) => ({ status: 599, body: String(error) }));
        const fault = (what) =>
          tally.faults.push(
            `${what}: ${method} ${path} ${text} -> ${JSON.stringify(answer.body)}`.slice(0, 1500),
          );
        tally.requests++;
        if (answer.status < 400) tally.accepted++;
        else if (answer.status === 500 || answer.status > 502) fault(answer.status);
        else if (!answer.body.code) fault('no problem document');
        if (method === 'get') continue;

        const now = await stateOf();
        const mayWrite =
          answer.status < 400 && operation['x-access'] !== 'viewer' && !path.includes('dryRun=true');
        if (!mayWrite && !isDeepStrictEqual([now.revision, now.cluster], [state.revision, state.cluster]))
          fault(`wrote (revision ${state.revision} to ${now.revision ?? now.detail})`);
        state = now.cluster ? now : await reset();
      }
    }
  }
  for (const { id } of (await api.get('/notifications')).body.items) await api.delete(`/notifications/${id}`);
  deadEnd.close();
  return { ...tally, state: await stateOf(), path: `/clusters/${CLUSTER}/state` };
}

function hintsOf({ nodes, resources, rules, groups = [] }) {
  const some = (items, ...more) => [...items.slice(0, 4).map((item) => item.id ?? item.name), ...more];
  const [node, resource, rule] = [some(nodes), some(resources), some(rules, 'new-rule')];
  return {
    clusters: [CLUSTER],
    name: [CLUSTER, 'new-name', node[0]],
    id: [...rule, ...resource, 'vm:7777'],
    node,
    nodes: node,
    resource,
    resources: resource,
    explain: resource,
    motion: resource,
    rules: rule,
    groups: some(groups, 'new-group'),
    value: ['1', 'true', 'INFINITY'],
  };
}

function requestFor(template: string, { parameters = [], requestBody }, anyFor) {
  const values = (place, arbitraryOf) =>
    fc.record(
      Object.fromEntries(
        parameters.filter((item) => item.in === place).map((item) => [item.name, arbitraryOf(item)]),
      ),
    );
  // The segment before a path parameter says what it names.
  const collectionOf = (name) =>
    new RegExp(`([\\w-]+)/\\{${name}\\}`).exec(template)?.[1].replace('members', 'resources');
  const bodySchema = requestBody?.content['application/json']?.schema;
  return fc
    .record({
      inPath: values('path', ({ name, schema = { type: 'string' } }) => anyFor(schema, collectionOf(name))),
      inQuery: values('query', ({ name, schema = {} }) =>
        fc.option(anyFor(schema, name), { nil: undefined, freq: 2 }),
      ),
      body: bodySchema ? anyFor(bodySchema, 'body') : fc.constant(undefined),
    })
    .map(({ inPath, inQuery, body }) => {
      const segments = mapValues(inPath, (value) => encodeURIComponent(asText(value)));
      const query = Object.entries(inQuery)
        .filter(([, value]) => value !== undefined)
        .map(([name, value]) => [name, asText(value)]);
      const path = template.replace(/\{(\w+)\}/g, (_, name) => segments[name] ?? CLUSTER);
      return { path: `${path}?${new URLSearchParams(query).toString()}`, body: structuredClone(body) };
    });
}

const asText = (value) => (typeof value === 'string' ? Buffer.from(value).toString() : JSON.stringify(value));

async function openDeadEnd() {
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  return { address: `127.0.0.1:${port}`, port, close: () => server.close() };
}
