import type { Prediction } from '@berth/model';
import { Column, Entity, ForeignKey, Index, PrimaryGeneratedColumn } from 'typeorm';
import { ClusterEntity } from '../../clusters/storage/cluster.entity';
import type { Forecast } from '../../compute/jobs/live/judge';

@Entity('predictions')
@Index('predictions_cluster_id_made_at_idx', ['clusterId', 'madeAt'])
export class PredictionEntity {
  @PrimaryGeneratedColumn('uuid')
  id!: string;

  @Column('uuid', { name: 'cluster_id' })
  @ForeignKey(() => ClusterEntity, { name: 'predictions_cluster_id_fkey', onDelete: 'CASCADE' })
  clusterId!: string;

  @Column('text')
  cause!: Prediction['cause'];

  @Column('text')
  summary!: string;

  @Column('timestamptz', { name: 'made_at' })
  madeAt!: Date;

  @Column('text')
  verdict!: Prediction['verdict'];

  @Column('json')
  outcomes!: Prediction['outcomes'];

  /** Kept only while the verdict is pending. */
  @Column('json', { nullable: true })
  forecast!: Forecast | null;
}
