import {
  pathOf,
  type Clash,
  type HistoryEntry,
  type HistoryQuery,
  type HistorySummary,
  type Undo,
} from '@berth/history';
import { Refusal } from '@berth/model';
import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { pick } from 'es-toolkit';
import { LessThan, Repository } from 'typeorm';
import { ClusterStore, type StoredCluster } from '../clusters';
import { Compute, parseInSlices } from '../compute';
import { HistoryEntity } from './history.entity';
import { unpackContent } from './recorder';

const SUMMARY_COLUMNS = {
  revision: true,
  at: true,
  actor: true,
  kind: true,
  summary: true,
  comment: true,
  firstChange: true,
  counts: true,
} as const;

const REVISIONS_PER_CLASH = 3;
const OWN_RECORD =
  'This entry left the cluster as it was. Node pools and connections are changed back by hand.';

@Injectable()
export class History {
  constructor(
    @InjectRepository(HistoryEntity) private readonly rows: Repository<HistoryEntity>,
    private readonly store: ClusterStore,
    private readonly compute: Compute,
  ) {}

  async list({ id }: StoredCluster, query: HistoryQuery): Promise<HistorySummary[]> {
    const { limit, before, actor, write, q } = query;
    const where = {
      clusterId: id,
      ...(before && { revision: LessThan(before) }),
      ...(actor && { actor }),
      ...(write && { writeId: write }),
    };
    const entries = this.rows
      .createQueryBuilder()
      .setFindOptions({ select: SUMMARY_COLUMNS, where, order: { revision: 'DESC' } });
    if (q) entries.andWhere(`strpos(lower(concat_ws(' ', comment, summary, actor)), lower(:q)) > 0`, { q });
    const rows = await entries.limit(limit).getMany();
    return rows.map(summaryOf);
  }

  /** So that a client whose answer was lost can send its write again. */
  async refuseRepeat(name: string, writeId: string | undefined): Promise<void> {
    if (!writeId) return;
    const [row] = await this.list(await this.store.read(name), { limit: 1, write: writeId });
    if (!row) return;
    const message = `This write has been applied already, as revision ${row.revision}.`;
    throw new Refusal('already-applied', message, { revision: row.revision }, 'conflict');
  }

  async entry(stored: StoredCluster, revision: number): Promise<HistoryEntry> {
    const row = await this.row(stored, revision);
    return { ...summaryOf(row), ...(await parseInSlices(await unpackContent(row.content))) };
  }

  async undo(stored: StoredCluster, revision: number): Promise<Undo> {
    const { kind, summary, counts, content } = await this.row(stored, revision);
    if (kind === 'create')
      throw new Refusal(
        'cannot-undo',
        "This entry is the cluster's creation. To undo it, delete the cluster.",
      );
    const { clashes, ...draft } = await this.compute.run('undo', stored, content);
    if (summary && counts.changes + counts.edits === 0) draft.notes.push(OWN_RECORD);
    return { revision: stored.revision, ...draft, conflicts: await this.trace(stored, revision, clashes) };
  }

  private async row({ id }: StoredCluster, revision: number): Promise<HistoryEntity> {
    const row = await this.rows.findOne({
      select: { ...SUMMARY_COLUMNS, content: true },
      where: { clusterId: id, revision },
    });
    if (!row) throw new Refusal('unknown-revision', `History has no revision ${revision}.`, {}, 'missing');
    return row;
  }

  /** Gives each clash the latest entries after `revision` that touch its item. */
  private async trace(
    cluster: StoredCluster,
    revision: number,
    clashes: Omit<Clash, 'revisions'>[],
  ): Promise<Clash[]> {
    if (clashes.length === 0) return [];
    const rows = await this.rows.query<{ path: string; revisions: number[] }[]>(
      `SELECT path, (array_agg(revision ORDER BY revision DESC))[:${REVISIONS_PER_CLASH}] AS revisions
       FROM history, unnest(touched) AS path
       WHERE cluster_id = $1 AND revision > $2 AND path = ANY ($3)
       GROUP BY path`,
      [cluster.id, revision, clashes.map(pathOf)],
    );
    const byPath = new Map(rows.map(({ path, revisions }) => [path, revisions]));
    return clashes.map((clash) => ({ ...clash, revisions: byPath.get(pathOf(clash)) ?? [] }));
  }
}

function summaryOf(row: HistoryEntity): HistorySummary {
  return {
    ...pick(row, ['revision', 'actor', 'kind', 'counts']),
    at: row.at.toISOString(),
    summary: row.summary ?? undefined,
    comment: row.comment || undefined,
    firstChange: row.firstChange ?? undefined,
  };
}
