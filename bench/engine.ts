import { simulate } from '@berth/engine';
import { exportFiles, importFiles } from '@berth/formats';
import type { Change, Reason } from '@berth/model';
import { advise, Budget, rescue, Solver, sweep } from '@berth/planning';
import { measure, type Timings } from './measure';
import type { Subject } from './subject';

const now = new Date();

export async function timeSteps(subject: Subject): Promise<Timings> {
  const start = simulate(subject.cluster, now);
  // An engine may work out the moves, and their reasons, only when they are read.
  const movesAfter = (change: Change): Reason[] =>
    start.step([change], { now }).outcome.moves.map(({ reason }) => reason);
  return {
    'A node fails': await measure((run) => movesAfter(subject.failure(run))),
    'A rule is added': await measure((run) => movesAfter(subject.newRule(run))),
  };
}

export function timeSweep(subject: Subject, failures: number): Promise<number> {
  const start = simulate(subject.cluster, now);
  return measure(() => sweep(start, { failures }, { now, budget: new Budget() }));
}

export async function timeEngine(subject: Subject): Promise<Timings> {
  const { files, cluster } = subject;
  const start = simulate(cluster, now);
  const context = { now, budget: new Budget(), solver: await Solver.load() };
  let trapped = start;
  return {
    ...(await timeSteps(subject)),
    'Scores of a resource': await measure((run) => start.explain([subject.resource(run)])),
    'Motion check': await measure((run) => start.motion(subject.resource(run))),
    Compile: await measure(() => simulate(cluster, now).standing()),
    Import: await measure(() => importFiles(files)),
    Export: await measure(() => exportFiles(cluster)),
    'All single failures': await timeSweep(subject, 1),
    'A rescue of three moves': await measure(
      (run) => rescue(trapped, [subject.failure(run)], context),
      (run) => (trapped = start.step(subject.traps(run), { now }).next),
    ),
    Advice: await measure(() => advise(start, context)),
  };
}
