import { parentPort } from 'node:worker_threads';
import { simulate, type Simulation } from '@berth/engine';
import { Refusal, type Cluster } from '@berth/model';
import type { Progress } from '@berth/planning';
import { isEqual } from 'es-toolkit';
import { JOBS } from './jobs';
import type { Start } from './jobs/start';
import type { Answered, FromWorker, ToWorker } from './messages';
import { applyPatch, patchBetween, type Patch } from './patch';
import { toJson } from './sliced-json';

const REPORT_EVERY_MS = 100;

interface Resident {
  cluster: Cluster;
  simulation?: Simulation;
}

/** By name. `ComputeThread` decides which stay, and so always knows what is here. */
const residents = new Map<string, Resident>();

/** A large answer is handed over, not copied. A small one may share its memory with other buffers. */
const send = (message: FromWorker, json?: Uint8Array): void =>
  parentPort!.postMessage(message, json && json.length > Buffer.poolSize ? [json.buffer as ArrayBuffer] : []);

parentPort!.on('message', (message: ToWorker) => {
  perform(message)
    .then((answered) => send(answered, answered.json))
    .catch((error: unknown) => {
      if (error instanceof Refusal) send({ refusal: [error.code, error.message, error.details, error.kind] });
      else send({ fault: error });
    });
});

async function perform(message: ToWorker): Promise<Answered> {
  const { job, input, heading } = message;
  const now = new Date();
  const simulation = compiled(message, now);
  const run = JOBS[job] as (start: Start, input: unknown) => Promise<{ end?: Simulation }>;
  const answer = await run({ ...heading, simulation, now, report: throttledReport() }, input);
  const changesAt = simulation.changesAt();
  // A resource may be named "end", but its place is no simulation.
  if (!answer.end?.cluster) return { json: toJson(answer), end: undefined, changesAt };

  const { end, ...rest } = answer;
  const patch = patchBetween(simulation.cluster, end.cluster, isEqual);
  const answered = { json: toJson(rest), end: toJson(patch), changesAt };
  residents.set(heading.name, { cluster: end.cluster, simulation: end });
  return answered;
}

function compiled({ heading: { name }, patch, residents: kept }: ToWorker, now: Date): Simulation {
  for (const other of residents.keys()) if (!kept.includes(other)) residents.delete(other);
  if (patch) {
    const parsed = JSON.parse(patch.splice(0).join('')) as Patch;
    residents.set(name, { cluster: applyPatch(residents.get(name)?.cluster, parsed) });
  }
  const resident = residents.get(name)!;
  if (!resident.simulation?.holdsAt(now)) resident.simulation = simulate(resident.cluster, now);
  return resident.simulation;
}

/** A job never yields to the event loop, so a throttle with a timer would never fire again. */
function throttledReport(): (progress: Progress) => void {
  let last = -Infinity;
  return (progress) => {
    if (performance.now() - last < REPORT_EVERY_MS) return;
    last = performance.now();
    send({ progress });
  };
}
