import { randomUUID } from 'node:crypto';
import type { Change } from '@berth/model';
import { pick } from 'es-toolkit';
import { measure, type Timings } from './measure';
import type { Server } from './server';
import type { Subject } from './subject';

const CLIENTS = 20;
const LOAD_MS = 3000;

const newName = (): string => `bench-${randomUUID()}`;

async function withCluster<Result>(
  server: Server,
  { files }: Subject,
  use: (at: string) => Promise<Result>,
): Promise<Result> {
  const name = newName();
  await server.call('POST', '', { name, files });
  return use(`/${name}`).finally(() => server.call('DELETE', `/${name}`));
}

const preview = (server: Server, at: string, change: Change): Promise<string> =>
  server.call('POST', `${at}/preview`, { steps: [{ changes: [change] }] });

/** An answer that the time limit cut short would be quick for the wrong reason. */
async function expectIn(answer: Promise<string>, text: string): Promise<void> {
  const body = await answer;
  if (!body.includes(text)) throw new Error(`The answer lacks ${text}: ${body.slice(0, 400)}`);
}

/** The requests about one stored cluster, each with the way to time it. Planning is timed straight after a write. */
function requestsAt(server: Server, at: string, subject: Subject) {
  const get = (path: string): Promise<string> => server.call('GET', at + path);
  const post = (path: string, body: unknown): Promise<string> => server.call('POST', at + path, body);
  const write = (run: number): Promise<string> =>
    server.call('PATCH', `${at}/resources/${subject.resource(run)}`, { comment: randomUUID() });
  const planned =
    (ask: (run: number) => Promise<string>, sign = '"complete":true') =>
    () =>
      measure((run) => expectIn(ask(run), sign), write);
  const rescue = (run: number): Promise<string> =>
    post('/rescue', { steps: [{ changes: subject.traps(run) }], changes: [subject.failure(run)] });
  return {
    'A node fails': () => measure((run) => preview(server, at, subject.failure(run))),
    'A rule is added': () => measure((run) => preview(server, at, subject.newRule(run))),
    'A write of a comment': () => measure(write),
    'A write of a rule': () => measure((run) => post('/changes', { changes: [subject.newRule(run)] })),
    'List 100 resources': () => measure((run) => get(`/resources?limit=100&offset=${run % 10}`)),
    'Whole state': () => measure(() => get('/state'), write),
    'Scores of 50 resources': () => measure((run) => get(`/scores?limit=50&offset=${run % 10}`)),
    'Motion check': () => measure((run) => get(`/resources/${subject.resource(run)}/motion`)),
    Export: () => measure(() => get('/export')),
    'All single failures': planned(() => get('/resilience?failures=1')),
    'All pairs of failures': planned(() => get('/resilience?failures=2')),
    "A draft's effect on resilience": planned((run) =>
      post('/resilience/impact', { steps: [{ changes: [subject.newRule(run + 1)] }] }),
    ),
    "One node's maintenance": planned(
      (run) => post('/maintenance', { node: subject.node(run) }),
      '"leaving":[{',
    ),
    'A rolling update': planned(() => post('/rolling-update', {}), '"unplanned":[]'),
    'A rescue of three moves': planned(rescue, '"outcome":"moves"'),
    'Nodes to add for 50% growth': planned(() => post('/resilience/capacity', { growth: 50 }), '"outcome"'),
    Advice: planned(() => get('/advice')),
    'Import, then a node fails': () => timeFromFile(server, subject),
  };
}

export type Request = keyof ReturnType<typeof requestsAt>;

export function timeHttp(server: Server, subject: Subject, only?: Request[]): Promise<Timings> {
  return withCluster(server, subject, async (at) => {
    const requests = requestsAt(server, at, subject);
    const timings: Timings = {};
    for (const [name, time] of Object.entries(only ? pick(requests, only) : requests))
      timings[name] = await time();
    return timings;
  });
}

async function timeFromFile(server: Server, subject: Subject): Promise<number> {
  const names: string[] = [];
  const time = await measure(async (run) => {
    names.push(newName());
    await server.call('POST', '', { name: names[run], files: subject.files });
    await preview(server, `/${names[run]}`, subject.failure(run));
  });
  for (const name of names) await server.call('DELETE', `/${name}`);
  return time;
}

export function previewsPerSecond(server: Server, subject: Subject): Promise<number> {
  return withCluster(server, subject, async (at) => {
    const deadline = performance.now() + LOAD_MS;
    let count = 0;
    const client = async (): Promise<void> => {
      while (performance.now() < deadline) await preview(server, at, subject.failure(count++));
    };
    await Promise.all(Array.from({ length: CLIENTS }, client));
    return (count * 1000) / LOAD_MS;
  });
}
