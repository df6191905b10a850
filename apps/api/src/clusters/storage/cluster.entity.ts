import type { Manager } from '@berth/model';
import { Check, Column, Entity, PrimaryColumn, Unique } from 'typeorm';

@Entity('clusters')
@Unique('clusters_name_key', ['name'])
@Check('clusters_manager_check', `manager IN ('proxmox', 'pacemaker')`)
export class ClusterEntity {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'clusters_pkey' })
  id!: string;

  @Column('text')
  name!: string;

  @Column('text')
  manager!: Manager;

  @Column('integer')
  revision!: number;

  @Column('boolean')
  connected!: boolean;

  // `json` and not `jsonb` throughout, since only it keeps the order of keys.
  @Column('json')
  options!: object;

  /** The cluster's further fields, which are particular to its manager. */
  @Column('json')
  details!: object;

  /** Sealed. */
  @Column('text', { nullable: true })
  secrets!: string | null;

  @Column('timestamptz', { name: 'updated_at' })
  updatedAt!: Date;
}
