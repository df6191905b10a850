import { Column, Entity, ForeignKey, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import { ClusterEntity } from '../clusters/storage/cluster.entity';
import type { Announced } from './alerts';
import type { Attempt, Notification } from './notification.schemas';

@Entity('notifications')
export class NotificationEntity {
  @PrimaryGeneratedColumn('uuid')
  id!: string;

  @Column('text')
  name!: string;

  @Column('text')
  kind!: Notification['kind'];

  @Column('text')
  host!: string;

  /** Sealed JSON of a `Webhook` or a `Mail`. */
  @Column('text')
  destination!: string;

  @Column('text', { array: true, nullable: true })
  clusters!: string[] | null;

  @Column('json', { name: 'last_attempt', nullable: true })
  lastAttempt!: Attempt | null;
}

/** What was last said of a cluster. A change is found by comparing with it, so a crash loses none. */
@Entity('cluster_watches')
export class ClusterWatchEntity {
  @PrimaryColumn('uuid', { name: 'cluster_id' })
  @ForeignKey(() => ClusterEntity, { name: 'cluster_watches_cluster_id_fkey', onDelete: 'CASCADE' })
  clusterId!: string;

  /** Rises with each check, so that of two processes only one announces a change. */
  @Column('integer')
  version!: number;

  /** Sums up what the last check saw. While it is the same, the next waits until `dueAt`. */
  @Column('text')
  fingerprint!: string;

  @Column('timestamptz', { name: 'due_at' })
  dueAt!: Date;

  @Column('json')
  announced!: Announced;
}
