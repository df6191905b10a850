import { Check, Column, Entity, PrimaryGeneratedColumn, Unique } from 'typeorm';
import type { Role } from '../access';

@Entity('users')
@Unique('users_name_key', ['name'])
@Unique('users_subject_key', ['subject'])
@Check('users_role_check', `role IN ('viewer', 'operator', 'administrator')`)
export class UserEntity {
  @PrimaryGeneratedColumn('uuid')
  id!: string;

  @Column('text')
  name!: string;

  @Column('text')
  role!: Role;

  /** Null: all. */
  @Column('text', { array: true, nullable: true })
  clusters!: string[] | null;

  /** Null until an invited user has chosen a password. */
  @Column('text', { name: 'password_hash', nullable: true })
  passwordHash!: string | null;

  /** Who the user is to the single sign-on provider. Null for a local user. */
  @Column('text', { nullable: true })
  subject!: string | null;

  @Column('timestamptz', { name: 'created_at', default: () => 'now()' })
  createdAt!: Date;
}
