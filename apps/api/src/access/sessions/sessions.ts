import { Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { DataSource } from 'typeorm';
import { Problem } from '../../http/problem';
import type { Actor } from '../access';
import { digestOf, newSecret } from '../credentials';
import { KnownActors } from '../known-actors';
import type { UserEntity } from '../users/user.entity';
import { Cookies } from './cookies';

const COOKIE = 'berth-session';
const LIFETIME_S = 7 * 86_400;

/** Browser logins: a cookie that scripts cannot read, and a row that can be deleted. */
@Injectable()
export class Sessions {
  constructor(
    private readonly database: DataSource,
    private readonly cookies: Cookies,
    private readonly actors: KnownActors,
  ) {}

  async start(
    { id, name, role, clusters, passwordHash }: UserEntity,
    reply: FastifyReply,
    seconds = LIFETIME_S,
  ): Promise<Actor> {
    const { secret, digest } = newSecret();
    await this.forget(reply.request);
    // The password may have been replaced, or the user removed, while it was being checked.
    const started = await this.database.query<unknown[]>(
      `INSERT INTO sessions (digest, user_id, expires_at)
       SELECT $1, id, now() + make_interval(secs => $2) FROM users WHERE id = $3 AND password_hash IS NOT DISTINCT FROM $4 FOR SHARE
       RETURNING digest`,
      [digest, seconds, id, passwordHash],
    );
    if (started.length === 0) throw wrongCredentials();
    this.cookies.set(reply, COOKIE, secret, seconds, 'strict');
    return { name, role, ...(clusters && { clusters }) };
  }

  async end(reply: FastifyReply): Promise<void> {
    await this.forget(reply.request);
    this.cookies.set(reply, COOKIE, '', 0, 'strict');
  }

  async actorOf(request: FastifyRequest): Promise<Actor | undefined> {
    const secret = this.cookies.get(request, COOKIE);
    if (!secret) return undefined;
    const query =
      'SELECT name, role, clusters, expires_at AS "expiresAt" FROM sessions JOIN users ON users.id = user_id WHERE digest = $1';
    return this.actors.find(query, digestOf(secret));
  }

  private async forget(request: FastifyRequest): Promise<void> {
    const digest = digestOf(this.cookies.get(request, COOKIE) ?? '');
    await this.database.query('DELETE FROM sessions WHERE digest = $1 OR expires_at < now()', [digest]);
  }
}

export const wrongCredentials = (): Problem =>
  new Problem(401, 'wrong-credentials', 'The name or the password is wrong.');
