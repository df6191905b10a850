import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { UserEntity } from './user.entity';

@Entity('one_time_links')
export class OneTimeLinkEntity {
  @PrimaryColumn('text')
  digest!: string;

  /** Whose password it sets. Null for the link that creates the first administrator. */
  @Column('uuid', { name: 'user_id', nullable: true })
  @ForeignKey(() => UserEntity, { name: 'one_time_links_user_id_fkey', onDelete: 'CASCADE' })
  userId!: string | null;

  @Column('timestamptz', { name: 'expires_at' })
  expiresAt!: Date;
}
