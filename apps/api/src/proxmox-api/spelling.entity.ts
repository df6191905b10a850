import type { Properties } from '@berth/formats';
import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { ClusterEntity } from '../clusters/storage/cluster.entity';

/** An item's properties as a client last wrote them, where Berth would write the same thing differently. */
@Entity('proxmox_spellings')
export class SpellingEntity {
  @PrimaryColumn('uuid', { name: 'cluster_id' })
  @ForeignKey(() => ClusterEntity, { name: 'proxmox_spellings_cluster_id_fkey', onDelete: 'CASCADE' })
  clusterId!: string;

  @PrimaryColumn('text')
  list!: string;

  @PrimaryColumn('text')
  id!: string;

  @Column('json')
  properties!: Properties;
}
