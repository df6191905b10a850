import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { ClusterEntity } from '../clusters/storage/cluster.entity';

@Entity('cluster_labels')
export class ClusterLabelsEntity {
  @PrimaryColumn('uuid', { name: 'cluster_id', primaryKeyConstraintName: 'cluster_labels_pkey' })
  @ForeignKey(() => ClusterEntity, { name: 'cluster_labels_cluster_id_fkey', onDelete: 'CASCADE' })
  clusterId!: string;

  @Column('text', { array: true })
  labels!: string[];
}
