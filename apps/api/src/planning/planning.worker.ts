import type { Simulation } from '@berth/engine';
import type { Step } from '@berth/model';
import { Budget, Solver, type Progress, type SolverContext } from '@berth/planning';
import { once } from 'es-toolkit';
import { receive, type Shipment } from '../clusters/work/shipment';
import { toJson } from '../workers/sliced-json';
import { workerTask } from '../workers/worker-task';
import { afterDraft, TASKS, type TaskName } from './tasks';

const REPORT_EVERY_MS = 100;

interface Job {
  task: TaskName;
  arguments: object;
  shipment: Shipment;
  steps: Step[] | undefined;
  now: Date;
  seconds: number;
}

type Task = (start: Simulation, args: object, context: SolverContext) => unknown;

const loadSolver = once(() => Solver.load());

export default workerTask(async (job: Job, report: (progress: Progress) => void) => {
  const { now } = job;
  const solver = await loadSolver();
  const budget = new Budget(job.seconds, thinned(report));
  const start = afterDraft(receive(job.shipment, now), job.steps, now);
  return toJson((TASKS[job.task] as Task)(start, job.arguments, { now, budget, solver }));
});

/** A task never yields to the event loop, so a throttle with a timer would never fire again. */
function thinned(report: (progress: Progress) => void): (progress: Progress) => void {
  let last = -Infinity;
  return (progress) => {
    if (performance.now() - last < REPORT_EVERY_MS) return;
    last = performance.now();
    report(progress);
  };
}
