import { Refusal } from '@berth/model';
import { Injectable } from '@nestjs/common';
import { DataSource, IsNull, LessThan, MoreThan, Not, type EntityManager } from 'typeorm';
import { Problem } from '../../http/problem';
import { digestOf, hashPassword, newSecret } from '../credentials';
import { OneTimeLinkEntity } from './one-time-link.entity';
import type { UserEntity } from './user.entity';
import type { Link } from './user.schemas';
import { findUser, hasAdministrator, insertUser, lockUsers, replacePassword } from './users';

const LIFETIME_MS = 24 * 3_600_000;

type Purpose = 'setup' | 'reset-password';

/** Links that stand in for a password once. Their secret is in the fragment, which reaches no log. */
@Injectable()
export class OneTimeLinks {
  constructor(private readonly database: DataSource) {}

  async setupNeeded(): Promise<boolean> {
    return !(await hasAdministrator(this.database.manager));
  }

  forSetup(): Promise<Link> {
    return this.issue('setup', null);
  }

  /** Replaces the user's earlier link. The old password works until this one is used. */
  async forPassword(name: string): Promise<Link> {
    const { id, subject } = await findUser(this.database.manager, name);
    // A password would outlast the user's removal at the provider.
    if (subject)
      throw new Refusal('single-sign-on', `${name} signs in at the provider, and has no password here.`);
    await this.database.manager.delete(OneTimeLinkEntity, { userId: id });
    return this.issue('reset-password', id);
  }

  createAdministrator(secret: string, name: string, password: string): Promise<UserEntity> {
    return this.redeem('setup', secret, password, async (transaction, passwordHash) => {
      if (await hasAdministrator(transaction)) throw invalidLink();
      await transaction.delete(OneTimeLinkEntity, { userId: IsNull() });
      return insertUser(transaction, { name, role: 'administrator', passwordHash });
    });
  }

  resetPassword(secret: string, password: string): Promise<UserEntity> {
    return this.redeem('reset-password', secret, password, (transaction, passwordHash, { userId }) =>
      replacePassword(transaction, userId as string, passwordHash),
    );
  }

  private async issue(purpose: Purpose, userId: string | null): Promise<Link> {
    const { secret, digest } = newSecret();
    const expiresAt = new Date(Date.now() + LIFETIME_MS);
    await this.database.manager.delete(OneTimeLinkEntity, { expiresAt: LessThan(new Date()) });
    await this.database.manager.insert(OneTimeLinkEntity, { digest, userId, expiresAt });
    return { path: `/${purpose}#${secret}`, expiresAt: expiresAt.toISOString() };
  }

  private async redeem(
    purpose: Purpose,
    secret: string,
    password: string,
    use: (transaction: EntityManager, passwordHash: string, link: OneTimeLinkEntity) => Promise<UserEntity>,
  ): Promise<UserEntity> {
    // Hashing is slow: it is not done for strangers, nor while the transaction holds its lock.
    await findLink(this.database.manager, purpose, secret);
    const passwordHash = await hashPassword(password);
    return this.database.transaction(async (transaction) => {
      await lockUsers(transaction);
      return use(transaction, passwordHash, await findLink(transaction, purpose, secret));
    });
  }
}

async function findLink(
  manager: EntityManager,
  purpose: Purpose,
  secret: string,
): Promise<OneTimeLinkEntity> {
  const link = await manager.findOneBy(OneTimeLinkEntity, {
    digest: digestOf(secret),
    userId: purpose === 'setup' ? IsNull() : Not(IsNull()),
    expiresAt: MoreThan(new Date()),
  });
  if (!link) throw invalidLink();
  return link;
}

const invalidLink = (): Problem =>
  new Problem(403, 'invalid-link', 'This link is used up, expired or incomplete.');
