import type { FactLog, Snapshot, Target, Trust } from '@berth/proxmox';
import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { ClusterEntity } from '../clusters/storage/cluster.entity';
import type { Failure, Interruption } from './connection.schemas';

/** What a read tells besides the cluster itself. */
export type Reading = Pick<Snapshot, 'address' | 'clusterName' | 'release' | 'may' | 'findings'>;

@Entity('connections')
export class ConnectionEntity {
  @PrimaryColumn('uuid', { name: 'cluster_id' })
  @ForeignKey(() => ClusterEntity, { name: 'connections_cluster_id_fkey', onDelete: 'CASCADE' })
  clusterId!: string;

  @Column('json')
  addresses!: string[];

  @Column('json')
  trust!: Trust;

  @Column('text', { name: 'token_id' })
  tokenId!: string;

  /** Sealed. */
  @Column('text', { name: 'token_secret' })
  tokenSecret!: string;

  @Column('boolean')
  writable!: boolean;

  @Column('integer', { name: 'interval_seconds' })
  intervalSeconds!: number;

  /** When the stored read began. */
  @Column('timestamptz', { name: 'synced_at' })
  syncedAt!: Date;

  @Column('json')
  reading!: Reading;

  @Column('json', { default: {} })
  facts!: FactLog;

  @Column('json', { nullable: true })
  failure!: Failure | null;

  @Column('json', { nullable: true })
  interruption!: Interruption | null;

  /** While this lies ahead, some process is writing to the cluster, and no other may write or sync. */
  @Column('timestamptz', { name: 'writing_until', nullable: true })
  writingUntil!: Date | null;
}

export function targetOf({ writable, reading: { release, may } }: ConnectionEntity): Target {
  return { writable, release, may };
}
