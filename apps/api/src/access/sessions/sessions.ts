import { Injectable } from '@nestjs/common';
import { parse as parseCookie, serialize, type SerializeOptions } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { DataSource } from 'typeorm';
import { Config } from '../../config/config';
import { Problem } from '../../http/problem';
import type { Actor } from '../access';
import { digestOf, newSecret } from '../credentials';
import { KnownActors } from '../known-actors';
import type { UserEntity } from '../users/user.entity';

const LIFETIME_S = 7 * 86_400;

/** Browser logins: a cookie that scripts cannot read, and a row that can be deleted. */
@Injectable()
export class Sessions {
  constructor(
    private readonly database: DataSource,
    private readonly config: Config,
    private readonly actors: KnownActors,
  ) {}

  async start({ id, name, role, clusters, passwordHash }: UserEntity, reply: FastifyReply): Promise<Actor> {
    const { secret, digest } = newSecret();
    await this.forget(reply.request);
    // The password may have been replaced, or the user removed, while it was being checked.
    const started = await this.database.query<unknown[]>(
      `INSERT INTO sessions (digest, user_id, expires_at)
       SELECT $1, id, now() + make_interval(secs => $2) FROM users WHERE id = $3 AND password_hash = $4 FOR SHARE
       RETURNING digest`,
      [digest, LIFETIME_S, id, passwordHash],
    );
    if (started.length === 0) throw wrongCredentials();
    this.setCookie(reply, secret, LIFETIME_S);
    return { name, role, ...(clusters && { clusters }) };
  }

  async end(reply: FastifyReply): Promise<void> {
    await this.forget(reply.request);
    this.setCookie(reply, '', 0);
  }

  async actorOf(request: FastifyRequest): Promise<Actor | undefined> {
    const secret = this.secretOf(request);
    if (!secret) return undefined;
    const query =
      'SELECT name, role, clusters, expires_at AS "expiresAt" FROM sessions JOIN users ON users.id = user_id WHERE digest = $1';
    return this.actors.find(query, digestOf(secret));
  }

  private async forget(request: FastifyRequest): Promise<void> {
    const digest = digestOf(this.secretOf(request) ?? '');
    await this.database.query('DELETE FROM sessions WHERE digest = $1 OR expires_at < now()', [digest]);
  }

  private secretOf(request: FastifyRequest): string | undefined {
    return parseCookie(request.headers.cookie ?? '')[this.cookieFor(request).name];
  }

  private setCookie(reply: FastifyReply, value: string, maxAge: number): void {
    const { name, secure } = this.cookieFor(reply.request);
    const options: SerializeOptions = { path: '/', httpOnly: true, sameSite: 'strict', secure, maxAge };
    reply.header('set-cookie', serialize(name, value, options));
  }

  /** The prefix keeps a neighbouring host from planting a cookie, but browsers take it only over HTTPS. */
  private cookieFor(request: FastifyRequest): { name: string; secure: boolean } {
    const secure = request.protocol === 'https' || this.config.origin().startsWith('https:');
    return { name: secure ? '__Host-berth-session' : 'berth-session', secure };
  }
}

export const wrongCredentials = (): Problem =>
  new Problem(401, 'wrong-credentials', 'The name or the password is wrong.');
