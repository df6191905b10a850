import { alreadyExists, Refusal } from '@berth/model';
import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { isDuplicate } from '../../database/errors';
import type { Actor } from '../access';
import { digestOf, newSecret } from '../credentials';
import { KnownActors } from '../known-actors';
import { TokenEntity } from './token.entity';
import { DEFAULT_TOKEN_DAYS, type IssuedToken, type NewToken, type Token } from './token.schemas';

const DAY_MS = 86_400_000;

@Injectable()
export class Tokens {
  constructor(
    private readonly database: DataSource,
    private readonly actors: KnownActors,
  ) {}

  async list(): Promise<Token[]> {
    return (await this.database.manager.find(TokenEntity, { order: { name: 'ASC' } })).map(toToken);
  }

  async issue(request: NewToken, issuer: Actor): Promise<IssuedToken> {
    const { name, role, clusters = null, expiresAt = Date.now() + DEFAULT_TOKEN_DAYS * DAY_MS } = request;
    const { secret, digest } = newSecret();
    const token = this.database.manager.create(TokenEntity, {
      name,
      role,
      clusters,
      digest,
      createdBy: issuer.name,
      expiresAt: expiresAt === null ? null : new Date(expiresAt),
    });
    await this.database.manager.insert(TokenEntity, token).catch((error: unknown) => {
      throw isDuplicate(error) ? alreadyExists('token', name) : error;
    });
    return { ...toToken(token), secret };
  }

  async revoke(name: string): Promise<void> {
    const { affected } = await this.database.manager.delete(TokenEntity, { name });
    if (!affected) throw new Refusal('unknown-token', `There is no token "${name}".`, {}, 'missing');
  }

  actorOf(secret: string): Promise<Actor | undefined> {
    const query = `SELECT 'token:' || name AS name, role, clusters, expires_at AS "expiresAt" FROM tokens WHERE digest = $1`;
    return this.actors.find(query, digestOf(secret));
  }
}

function toToken({ name, role, clusters, createdBy, createdAt, expiresAt }: TokenEntity): Token {
  return {
    name,
    role,
    clusters,
    createdBy,
    createdAt: createdAt.toISOString(),
    expiresAt: expiresAt?.toISOString() ?? null,
  };
}
