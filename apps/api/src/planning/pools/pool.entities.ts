import type { NodePool } from '@berth/planning';
import { Check, Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { ClusterEntity } from '../../clusters/storage/cluster.entity';

@Entity('node_pools')
@Check('node_pools_size_check', 'min_per_zone BETWEEN 0 AND max_per_zone')
export class NodePoolEntity {
  @PrimaryColumn('uuid', { name: 'cluster_id', primaryKeyConstraintName: 'node_pools_pkey' })
  @ForeignKey(() => ClusterEntity, { name: 'node_pools_cluster_id_fkey', onDelete: 'CASCADE' })
  clusterId!: string;

  @PrimaryColumn('text', { primaryKeyConstraintName: 'node_pools_pkey' })
  name!: string;

  /** No foreign key: a pool outlives a node that one import lacks and the next has again. */
  @Column('text', { array: true })
  nodes!: string[];

  @Column('boolean')
  elastic!: boolean;

  @Column('integer', { name: 'min_per_zone' })
  minPerZone!: number;

  @Column('integer', { name: 'max_per_zone' })
  maxPerZone!: number;

  @Column('text', { array: true })
  zones!: string[];

  /** A count, or a percentage with its sign. */
  @Column('text', { nullable: true })
  standby!: string | null;

  @Column('text', { name: 'left_free_cpu' })
  leftFreeCpu!: string;

  @Column('text', { name: 'left_free_memory' })
  leftFreeMemory!: string;

  @Column('json')
  taints!: NodePool['taints'];
}

@Entity('standby_settings')
export class StandbySettingsEntity {
  @PrimaryColumn('uuid', { name: 'cluster_id', primaryKeyConstraintName: 'standby_settings_pkey' })
  @ForeignKey(() => ClusterEntity, { name: 'standby_settings_cluster_id_fkey', onDelete: 'CASCADE' })
  clusterId!: string;

  @Column('text', { name: 'reserve_cpu' })
  reserveCpu!: string;

  @Column('text', { name: 'reserve_memory' })
  reserveMemory!: string;

  @Column('text', { array: true })
  zones!: string[];
}
