import type { Simulation } from '@berth/engine';
import type { Cluster } from '@berth/model';
import { Budget, countScenarios, sweep, type Resilience } from '@berth/planning';
import { Injectable } from '@nestjs/common';
import { sumBy } from 'es-toolkit';
import { WorkerPool } from '../workers/worker-pool';
import { DEFAULT_TIME_LIMIT, type Question, type SweepQuestion } from './planning.schemas';
import type planning from './planning.worker';
import type { Asker } from './progress';
import { afterDraft, timeOf, type AnswerOf, type ArgumentsOf, type TaskName } from './tasks';

/** A task ends itself at its time limit, with what it has. Only one that fails to is stopped this much later. */
const GRACE_SECONDS = 30;

/** Steps times items that the Proxmox engine gets through in well under 50 ms. */
const LIGHT_WORK = 125_000;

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
    const job = { task, arguments: args, cluster, steps, now: timeOf({ now }), seconds: timeLimit };
    const timeLimitMs = Math.ceil((timeLimit + GRACE_SECONDS) * 1000);
    return (await this.pool.run<typeof planning>('planning', job, {
      ...asker,
      timeLimitMs,
    })) as AnswerOf<Name>;
  }

  /** A light sweep runs at once: to copy the cluster to a worker and compile it there would take longer. */
  async sweep(simulation: Simulation, question: SweepQuestion, asker?: Asker): Promise<Resilience> {
    if (!isLight(simulation.cluster, question)) return this.ask('sweep', simulation, question, asker);
    const now = timeOf(question);
    const budget = new Budget(question.timeLimit ?? DEFAULT_TIME_LIMIT);
    return sweep(afterDraft(simulation, question.steps, now), question, { now, budget });
  }
}

function isLight(cluster: Cluster, question: SweepQuestion): boolean {
  const scenarios = countScenarios(cluster, question);
  if (cluster.manager !== 'proxmox' || cluster.options['auto-rebalance']) return false;
  const { steps = [] } = question;
  // A draft that adds nodes or changes options can make any sweep heavy.
  if (steps.some(({ changes }) => changes.some(({ op }) => op === 'add-node' || op === 'set-options')))
    return false;
  const changes = sumBy(steps, (step) => step.changes.length + 1);
  const items = cluster.resources.length + cluster.guests.length + 10 * cluster.nodes.length;
  const effort = cluster.options.scheduler === 'basic' ? 1 : 1.5;
  return (scenarios + changes) * items * effort <= LIGHT_WORK;
}
