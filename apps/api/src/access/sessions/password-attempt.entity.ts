import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('password_attempts')
export class PasswordAttemptEntity {
  /** The digest of a name, an address or both: people type passwords into the name field. */
  @PrimaryColumn('text')
  subject!: string;

  @Column('integer')
  count!: number;

  @Column('timestamptz', { name: 'expires_at' })
  expiresAt!: Date;
}
