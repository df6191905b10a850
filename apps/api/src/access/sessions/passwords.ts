import { Injectable } from '@nestjs/common';
import { DataSource, In } from 'typeorm';
import { Problem } from '../../http/problem';
import { accountNameSchema, digestOf, hashPassword, verifyPassword } from '../credentials';
import { UserEntity } from '../users/user.entity';
import { replacePassword } from '../users/users';
import { PasswordAttemptEntity } from './password-attempt.entity';

const WINDOW = '15 minutes';

const addressSubject = (address: string): string => digestOf(`from ${address}`);

/** Checks passwords, and throttles guesses. The counts are in the database, so all processes share them. */
@Injectable()
export class Passwords {
  constructor(private readonly database: DataSource) {}

  /** The user, if the password is theirs. */
  async check(typedName: string, password: string, address: string): Promise<UserEntity | undefined> {
    const name = accountNameSchema.safeParse(typedName.trim()).data ?? '';
    const user = await this.database.manager.findOneBy(UserEntity, { name });
    // Guesses count against a password, so a new one lifts the lockout.
    const target = `${name} ${user?.passwordHash}`;
    const pair = digestOf(`${target} from ${address}`);
    const wider = [addressSubject(address), digestOf(target)] as const;

    // Counting comes first, so parallel guesses gain nothing. The narrow limits come before the widest,
    // so one address cannot lock a user out everywhere.
    await this.database.query('DELETE FROM password_attempts WHERE expires_at < now()');
    await this.count(wider[0], 50);
    await this.count(pair, 5);
    await this.count(wider[1], 100);

    if (!(await verifyPassword(password, user?.passwordHash)) || !user) return undefined;
    await this.database.manager.delete(PasswordAttemptEntity, { subject: pair });
    await this.database.manager.decrement(PasswordAttemptEntity, { subject: In(wider) }, 'count', 1);
    return user;
  }

  /** For someone who has shown a one-time link there, and whose own tries may have used up the address's count. */
  async forgive(address: string): Promise<void> {
    await this.database.manager.delete(PasswordAttemptEntity, { subject: addressSubject(address) });
  }

  async replace({ id }: UserEntity, password: string): Promise<UserEntity> {
    const passwordHash = await hashPassword(password);
    return this.database.transaction((transaction) => replacePassword(transaction, id, passwordHash));
  }

  private async count(subject: string, allowed: number): Promise<void> {
    const [{ count, wait }] = await this.database.query<[{ count: number; wait: number }]>(
      `INSERT INTO password_attempts VALUES ($1, 1, now() + $2::interval)
       ON CONFLICT (subject) DO UPDATE SET count = password_attempts.count + 1
       RETURNING count, ceil(extract(epoch FROM expires_at - now()))::integer AS wait`,
      [subject, WINDOW],
    );
    if (count <= allowed) return;
    const message = `Too many wrong passwords. Try again in ${Math.ceil(wait / 60)} min.`;
    throw new Problem(429, 'too-many-attempts', message, { retryAfter: wait });
  }
}
