import { compareText, listOf } from '@berth/model';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { ClusterStore, type ClusterCall } from '../clusters';
import { ClusterEntity } from '../clusters/storage/cluster.entity';
import { Planner } from '../planning/planner';
import { ClusterLabelsEntity } from './cluster-labels.entity';
import { briefVerdictSchema, type FleetEntry } from './fleet.schemas';

/** Date rules can change a verdict with no write. An older one is still shown while it is worked out again. */
const FRESH_MS = 300_000;

type ClusterHead = Pick<ClusterEntity, 'id' | 'name' | 'revision'>;

/** Every cluster's verdict at once. No request waits for a sweep: those run one at a time, behind it. */
@Injectable()
export class FleetService implements OnModuleDestroy {
  private readonly known = new Map<string, Pick<FleetEntry, 'revision' | 'verdict'> & { at: number }>();
  private readonly waiting = new Map<string, ClusterHead>();

  constructor(
    private readonly dataSource: DataSource,
    private readonly store: ClusterStore,
    private readonly planner: Planner,
  ) {}

  async list(isVisible: (name: string) => boolean): Promise<FleetEntry[]> {
    const { manager } = this.dataSource;
    const heads = await manager.find(ClusterEntity, { select: { id: true, name: true, revision: true } });
    const labels = new Map(
      (await manager.find(ClusterLabelsEntity)).map((row) => [row.clusterId, row.labels]),
    );
    const ids = new Set(heads.map(({ id }) => id));
    for (const id of this.known.keys()) if (!ids.has(id)) this.known.delete(id);

    return heads
      .filter(({ name }) => isVisible(name))
      .sort((a, b) => compareText(a.name, b.name))
      .map((head) => {
        const { id, name, revision } = head;
        const last = this.known.get(id);
        const current = last && last.revision >= revision ? last : undefined;
        if (!current || current.at + FRESH_MS < Date.now()) this.enqueue(head);
        return {
          name,
          revision,
          labels: labels.get(id) ?? [],
          verdict: current?.verdict ?? null,
          pending: !current,
        };
      });
  }

  async labelsOf(clusterId: string): Promise<string[]> {
    return (await this.dataSource.manager.findOneBy(ClusterLabelsEntity, { clusterId }))?.labels ?? [];
  }

  /** As a write to the cluster, so that it enters the history and reaches other dashboards. */
  async setLabels({ name, actor }: ClusterCall, labels: string[]): Promise<void> {
    await this.store.update(name, ({ cluster }) => ({
      kind: 'changes',
      actor,
      summary: labels.length > 0 ? `Labelled it ${listOf(labels)}.` : 'Removed its labels.',
      after: cluster,
      inTransaction: (manager, { id }) =>
        manager.upsert(ClusterLabelsEntity, { clusterId: id, labels }, ['clusterId']),
    }));
  }

  onModuleDestroy(): void {
    this.waiting.clear();
  }

  private enqueue(head: ClusterHead): void {
    const isIdle = this.waiting.size === 0;
    this.waiting.set(head.id, head);
    if (isIdle) void this.sweepWaiting();
  }

  private async sweepWaiting(): Promise<void> {
    for (const { id, name, revision } of this.waiting.values()) {
      try {
        const stored = await this.store.read(name);
        const verdict = briefVerdictSchema.parse((await this.planner.baseline(stored)).verdict);
        this.known.set(stored.id, { revision: stored.revision, verdict, at: Date.now() });
      } catch {
        // The cluster's own verdict route says why.
        this.known.set(id, { revision, verdict: null, at: Date.now() });
      }
      this.waiting.delete(id);
    }
  }
}
