import { Check, Column, Entity, PrimaryGeneratedColumn, Unique } from 'typeorm';
import type { TokenRole } from '../access';

@Entity('tokens')
@Unique('tokens_name_key', ['name'])
@Unique('tokens_digest_key', ['digest'])
@Check('tokens_role_check', `role IN ('uploader', 'viewer', 'operator', 'administrator')`)
export class TokenEntity {
  @PrimaryGeneratedColumn('uuid')
  id!: string;

  @Column('text')
  name!: string;

  @Column('text')
  role!: TokenRole;

  /** Null: all. */
  @Column('text', { array: true, nullable: true })
  clusters!: string[] | null;

  @Column('text')
  digest!: string;

  @Column('text', { name: 'created_by' })
  createdBy!: string;

  @Column('timestamptz', { name: 'created_at', default: () => 'now()' })
  createdAt!: Date;

  @Column('timestamptz', { name: 'expires_at', nullable: true })
  expiresAt!: Date | null;
}
