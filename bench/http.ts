import { randomUUID } from 'node:crypto';
import type { Change } from '@berth/model';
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
function expectIn(answer: string, text: string): void {
  if (!answer.includes(text)) throw new Error(`The answer lacks ${text}: ${answer.slice(0, 400)}`);
}

export async function timeHttp(server: Server, subject: Subject): Promise<Timings> {
  const timings = await withCluster(server, subject, async (at) => {
    const get = (path: string): Promise<string> => server.call('GET', at + path);
    const write = (run: number): Promise<string> =>
      server.call('PATCH', `${at}/resources/${subject.resource(run)}`, { comment: randomUUID() });
    const rescue = async (run: number): Promise<void> => {
      const question = { steps: [{ changes: subject.traps(run) }], changes: [subject.failure(run)] };
      expectIn(await server.call('POST', `${at}/rescue`, question), '"outcome":"moves"');
    };
    const complete = async (path: string): Promise<void> => expectIn(await get(path), '"complete":true');
    // Pacemaker takes a whole run for each pair, which at this size passes the default time limit.
    const hasTooManyPairs = subject.kind === 'pacemaker' && subject.plan.nodes > 32;
    return {
      'A node fails': await measure((run) => preview(server, at, subject.failure(run))),
      'A rule is added': await measure((run) => preview(server, at, subject.newRule(run))),
      'A write of a comment': await measure(write),
      'A write of a rule': await measure((run) =>
        server.call('POST', `${at}/changes`, { changes: [subject.newRule(run)] }),
      ),
      'List 100 resources': await measure((run) => get(`/resources?limit=100&offset=${run % 10}`)),
      'Whole state': await measure(() => get('/state'), write),
      'Scores of 50 resources': await measure((run) => get(`/scores?limit=50&offset=${run % 10}`)),
      'Motion check': await measure((run) => get(`/resources/${subject.resource(run)}/motion`)),
      Export: await measure(() => get('/export')),
      'All single failures': await measure(() => complete('/resilience?failures=1'), write),
      ...(!hasTooManyPairs && {
        'All pairs of failures': await measure(() => complete('/resilience?failures=2'), write),
      }),
      'A rescue of three moves': await measure(rescue, write),
      Advice: await measure(() => complete('/advice'), write),
    };
  });
  return { ...timings, 'Import, then a node fails': await timeFromFile(server, subject) };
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
