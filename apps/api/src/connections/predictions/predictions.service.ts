import { randomUUID } from 'node:crypto';
import type { Prediction } from '@berth/model';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import type { Observation, Watch } from '../../compute/jobs/live/observe';
import { PredictionEntity } from './prediction.entity';
import { PREDICTIONS_KEPT } from './prediction.schemas';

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

  /** The open prediction, for a job to judge. */
  async watch(clusterId: string): Promise<Watch> {
    const open = await this.dataSource.manager.findOneBy(PredictionEntity, { clusterId, verdict: 'pending' });
    if (!open?.forecast) return {};
    return { open: { id: open.id, forecast: open.forecast, ageMs: Date.now() - open.madeAt.getTime() } };
  }

  /** Gives the predictions that it has opened. */
  async record(
    manager: EntityManager,
    clusterId: string,
    { judged, opened }: Observation,
  ): Promise<Prediction[]> {
    if (judged) {
      const { id, ...judgement } = judged;
      const closed = judgement.verdict !== 'pending' && { forecast: null };
      await manager.update(PredictionEntity, { id, verdict: 'pending' }, { ...judgement, ...closed });
    }
    const predictions: Prediction[] = [];
    for (const prediction of opened) predictions.push(await this.open(manager, clusterId, prediction));
    return predictions;
  }

  private async open(
    manager: EntityManager,
    clusterId: string,
    prediction: Observation['opened'][number],
  ): Promise<Prediction> {
    await this.abandon(manager, clusterId);
    const forecast = prediction.verdict === 'pending' ? prediction.forecast : null;
    const row = { ...prediction, id: randomUUID(), clusterId, madeAt: new Date(), forecast };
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
