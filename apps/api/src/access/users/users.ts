import { alreadyExists, Refusal } from '@berth/model';
import { Injectable } from '@nestjs/common';
import { DataSource, IsNull, Not, type EntityManager } from 'typeorm';
import { isDuplicate } from '../../database/errors';
import { hashPassword } from '../credentials';
import { SessionEntity } from '../sessions/session.entity';
import { OneTimeLinkEntity } from './one-time-link.entity';
import { UserEntity } from './user.entity';
import type { NewUser, User, UserSettings } from './user.schemas';

@Injectable()
export class Users {
  constructor(private readonly database: DataSource) {}

  async list(): Promise<User[]> {
    return (await this.database.manager.find(UserEntity, { order: { name: 'ASC' } })).map(toUser);
  }

  async create({ password, ...fields }: NewUser): Promise<User> {
    const passwordHash = password === undefined ? null : await hashPassword(password);
    return toUser(await insertUser(this.database.manager, { ...fields, passwordHash }));
  }

  async update(name: string, settings: UserSettings): Promise<User> {
    return this.keepingAnAdministrator(async (transaction) => {
      const user = Object.assign(await findUser(transaction, name), settings);
      await transaction.update(UserEntity, user.id, { role: user.role, clusters: user.clusters });
      return toUser(user);
    });
  }

  async remove(name: string): Promise<void> {
    await this.keepingAnAdministrator(async (transaction) =>
      transaction.delete(UserEntity, (await findUser(transaction, name)).id),
    );
  }

  private keepingAnAdministrator<Result>(
    edit: (transaction: EntityManager) => Promise<Result>,
  ): Promise<Result> {
    return this.database.transaction(async (transaction) => {
      await lockUsers(transaction);
      const hadOne = await hasAdministrator(transaction);
      const result = await edit(transaction);
      if (hadOne && !(await hasAdministrator(transaction))) {
        throw new Refusal(
          'last-administrator',
          'Berth needs one administrator of all clusters who can sign in.',
          {},
          'conflict',
        );
      }
      return result;
    });
  }
}

/** Until the transaction ends, others can read the users but not change them. */
export async function lockUsers(transaction: EntityManager): Promise<void> {
  await transaction.query('LOCK TABLE users IN SHARE ROW EXCLUSIVE MODE');
}

export function hasAdministrator(manager: EntityManager): Promise<boolean> {
  return manager.existsBy(UserEntity, {
    role: 'administrator',
    clusters: IsNull(),
    passwordHash: Not(IsNull()),
  });
}

export async function findUser(manager: EntityManager, name: string): Promise<UserEntity> {
  const user = await manager.findOneBy(UserEntity, { name });
  if (!user) throw new Refusal('unknown-user', `There is no user "${name}".`, {}, 'missing');
  return user;
}

export async function insertUser(
  manager: EntityManager,
  fields: Pick<UserEntity, 'name' | 'role' | 'passwordHash'> & Partial<Pick<UserEntity, 'clusters'>>,
): Promise<UserEntity> {
  const user = manager.create(UserEntity, { clusters: null, ...fields });
  await manager.insert(UserEntity, user).catch((error: unknown) => {
    throw isDuplicate(error) ? alreadyExists('user', user.name) : error;
  });
  return user;
}

/** Whoever knew the old password, or holds a link to set one, is shut out. */
export async function replacePassword(
  transaction: EntityManager,
  userId: string,
  passwordHash: string,
): Promise<UserEntity> {
  await transaction.update(UserEntity, userId, { passwordHash });
  await transaction.delete(SessionEntity, { userId });
  await transaction.delete(OneTimeLinkEntity, { userId });
  return transaction.findOneByOrFail(UserEntity, { id: userId });
}

function toUser({ name, role, clusters, passwordHash, subject, createdAt }: UserEntity): User {
  return {
    name,
    role,
    clusters,
    hasPassword: passwordHash !== null,
    singleSignOn: !!subject,
    createdAt: createdAt.toISOString(),
  };
}
