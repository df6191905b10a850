import type { HistoryEntry } from '@berth/history';
import type { Change } from '@berth/model';
import { Column, Entity, ForeignKey, PrimaryColumn, Unique } from 'typeorm';
import { ClusterEntity } from '../clusters/storage/cluster.entity';

@Entity('history')
@Unique('history_write_id_key', ['clusterId', 'writeId'])
export class HistoryEntity {
  @PrimaryColumn('uuid', { name: 'cluster_id', primaryKeyConstraintName: 'history_pkey' })
  @ForeignKey(() => ClusterEntity, { name: 'history_cluster_id_fkey', onDelete: 'CASCADE' })
  clusterId!: string;

  @PrimaryColumn('integer', { primaryKeyConstraintName: 'history_pkey' })
  revision!: number;

  @Column('timestamptz')
  at!: Date;

  /** A name and no reference, since an entry outlives its user. */
  @Column('text')
  actor!: string;

  @Column('text')
  kind!: HistoryEntry['kind'];

  @Column('text', { nullable: true })
  summary!: string | null;

  @Column('text', { nullable: true })
  comment!: string | null;

  @Column('uuid', { name: 'write_id', nullable: true })
  writeId!: string | null;

  // The next three repeat a little of the content, which can be large, so that lists stay quick.
  @Column('json', { name: 'first_change', nullable: true })
  firstChange!: Change | null;

  @Column('json')
  counts!: HistoryEntry['counts'];

  /** The items in the diff, each as `<collection>/<key>`. */
  @Column('text', { array: true })
  touched!: string[];

  /** Its steps, moves, diff and memberships, as gzipped JSON. */
  @Column('bytea')
  content!: Buffer;
}
