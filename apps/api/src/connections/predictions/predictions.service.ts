import { randomUUID } from 'node:crypto';
import type { Simulation } from '@berth/engine';
import { listOf, type ChangeOf, type NodeState, type Prediction } from '@berth/model';
import { Injectable } from '@nestjs/common';
import { groupBy } from 'es-toolkit';
import { DataSource, type EntityManager } from 'typeorm';
import { forecastOf, judge, nodeStates, type Forecast } from './judge';
import { PredictionEntity } from './prediction.entity';
import { PREDICTIONS_KEPT } from './prediction.schemas';

type NewPrediction = Pick<Prediction, 'cause' | 'summary'> & { forecast: Forecast };

/** Keeps what Berth said would happen on a live cluster, and checks it against what does. */
@Injectable()
export class Predictions {
  constructor(private readonly dataSource: DataSource) {}

  async list(clusterId: string, limit?: number): Promise<Prediction[]> {
    const rows = await this.dataSource.manager.find(PredictionEntity, {
      select: { id: true, cause: true, summary: true, madeAt: true, verdict: true, outcomes: true },
      where: { clusterId },
      order: { madeAt: 'DESC' },
      take: limit,
    });
    return rows.map(describe);
  }

  /** When the open prediction was made, if there is one. */
  async openSince(clusterId: string): Promise<Date | undefined> {
    const where = { clusterId, verdict: 'pending' as const };
    return (
      await this.dataSource.manager.findOne(PredictionEntity, { select: { id: true, madeAt: true }, where })
    )?.madeAt;
  }

  /** Takes in a new read: judges the open prediction, and opens one if a node has changed its state. */
  async observe(
    manager: EntityManager,
    clusterId: string,
    known: Simulation,
    live: Simulation,
  ): Promise<void> {
    const open = await manager.findOneBy(PredictionEntity, { clusterId, verdict: 'pending' });
    if (open?.forecast) {
      const judgement = judge(open.forecast, live, Date.now() - open.madeAt.getTime());
      await manager.update(PredictionEntity, open.id, {
        ...judgement,
        ...(judgement.verdict !== 'pending' && { forecast: null }),
      });
    }
    const prediction = predictNodeChanges(known, live);
    if (prediction) await this.open(manager, clusterId, prediction, live);
  }

  /** Does nothing where no resource is to change. */
  async open(
    manager: EntityManager,
    clusterId: string,
    prediction: NewPrediction,
    live: Simulation,
  ): Promise<Prediction | undefined> {
    const { verdict, outcomes } = judge(prediction.forecast, live, 0);
    if (outcomes.length === 0) return undefined;
    await this.abandon(manager, clusterId);
    const forecast = verdict === 'pending' ? prediction.forecast : null;
    const row = {
      ...prediction,
      id: randomUUID(),
      clusterId,
      madeAt: new Date(),
      verdict,
      outcomes,
      forecast,
    };
    await manager.insert(PredictionEntity, row);
    await manager.query(
      `DELETE FROM predictions WHERE id IN
         (SELECT id FROM predictions WHERE cluster_id = $1 ORDER BY made_at DESC OFFSET $2)`,
      [clusterId, PREDICTIONS_KEPT],
    );
    return describe(row);
  }

  async abandon(manager: EntityManager, clusterId: string): Promise<void> {
    await manager.update(
      PredictionEntity,
      { clusterId, verdict: 'pending' },
      { verdict: 'overtaken', forecast: null },
    );
  }
}

function describe({ id, cause, summary, madeAt, verdict, outcomes }: PredictionEntity): Prediction {
  return { id, cause, summary, madeAt: madeAt.toISOString(), verdict, outcomes };
}

/** The preview that Berth would have given for these node changes, from the last state before them. */
function predictNodeChanges(known: Simulation, live: Simulation): NewPrediction | undefined {
  const before = new Map(Object.entries(nodeStates(known)));
  const changes = live.cluster.nodes
    .filter(({ name, state }) => (before.get(name) ?? state) !== state)
    .map(({ name, state }): ChangeOf<'set-node-state'> => ({ op: 'set-node-state', node: name, state }));
  if (changes.length === 0) return undefined;
  const events = groupBy(changes, ({ node, state }) => eventOf(before.get(node), state));
  return {
    cause: changes.some(({ state }) => state === 'offline') ? 'failover' : 'node-change',
    summary: Object.entries(events)
      .map(([event, group]) => `${listOf(group.map(({ node }) => node))} ${event}`)
      .join('; '),
    forecast: forecastOf(known, known.step(changes, { now: new Date() }).next),
  };
}

function eventOf(before: NodeState | undefined, after: NodeState): string {
  if (after === 'online') return before === 'offline' ? 'came back' : 'left maintenance';
  return after === 'offline' ? 'failed' : 'entered maintenance';
}
