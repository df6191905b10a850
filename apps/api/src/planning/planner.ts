import type { Simulation } from '@berth/engine';
import type { Cluster } from '@berth/model';
import { Budget, countScenarios, sweep, type Resilience } from '@berth/planning';
import { Injectable } from '@nestjs/common';
import { effortToPlay, needsWorker } from '../clusters/work/effort';
import { ship } from '../clusters/work/shipment';
import { sizeOf } from '../clusters/work/size';
import { parseInSlices, type Json } from '../workers/sliced-json';
import { WorkerPool } from '../workers/worker-pool';
import { DEFAULT_TIME_LIMIT, type Question, type SweepQuestion } from './planning.schemas';
import type planning from './planning.worker';
import type { Asker } from './progress';
import { afterDraft, timeOf, type AnswerOf, type ArgumentsOf, type TaskName } from './tasks';

/** A task ends itself at its time limit, with what it has. Only one that fails to is stopped this much later. */
const GRACE_SECONDS = 30;

/** Answers planning questions without holding up other requests. */
@Injectable()
export class Planner {
  constructor(private readonly pool: WorkerPool) {}

  async ask<Name extends TaskName>(
    task: Name,
    { cluster }: Simulation,
    { steps, now, timeLimit = DEFAULT_TIME_LIMIT, ...args }: Question & ArgumentsOf<Name>,
    asker: Asker = {},
  ): Promise<AnswerOf<Name>> {
    const job = { task, arguments: args, steps, now: timeOf({ now }), seconds: timeLimit };
    const options = { ...asker, isLong: true, timeLimitMs: Math.ceil((timeLimit + GRACE_SECONDS) * 1000) };
    const answer = await ship(cluster, (shipment) =>
      this.pool.run<typeof planning>('planning', { ...job, shipment }, options),
    );
    return parseInSlices(answer as Json<AnswerOf<Name>>);
  }

  /** A light sweep runs at once: to copy the cluster to a worker and compile it there would take longer. */
  async sweep(simulation: Simulation, question: SweepQuestion, asker?: Asker): Promise<Resilience> {
    if (needsWorker(effortToSweep(simulation.cluster, question)))
      return this.ask('sweep', simulation, question, asker);
    const now = timeOf(question);
    const budget = new Budget(question.timeLimit ?? DEFAULT_TIME_LIMIT);
    return sweep(afterDraft(simulation, question.steps, now), question, { now, budget });
  }
}

function effortToSweep(cluster: Cluster, question: SweepQuestion): number {
  const scenarios = countScenarios(cluster, question);
  const { steps, failures = 1 } = question;
  // A draft can bring more nodes, racks or sites to fail.
  return effortToPlay(cluster, steps, steps ? sizeOf(cluster, steps).nodes ** failures : scenarios);
}
