import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Config } from '../config/config';
import type { Actor } from './access';
import { digestOf } from './credentials';
import { Sessions } from './sessions/sessions';
import { Tokens } from './tokens/tokens';

/** A bearer token, or the secret in Proxmox's `PVEAPIToken=<user>@<realm>!<id>=<secret>`. */
const TOKEN = /^(?:Bearer +|PVEAPIToken[= ][^=]+=)(\S+)$/i;
const ISSUED_SECRET = /^[0-9a-f-]{36}$/;

@Injectable()
export class Authenticator {
  private readonly adminDigest?: string;

  constructor(
    { adminToken }: Config,
    private readonly tokens: Tokens,
    private readonly sessions: Sessions,
  ) {
    if (adminToken) this.adminDigest = digestOf(adminToken);
  }

  /** A request with a wrong token is a stranger's, whatever cookie comes with it. */
  async identify(request: FastifyRequest): Promise<Actor | undefined> {
    const { authorization = '' } = request.headers;
    // Other schemes, such as Basic, are meant for a proxy in front of Berth.
    if (!/^(Bearer|PVEAPIToken)/i.test(authorization)) return this.sessions.actorOf(request);
    return this.byToken(TOKEN.exec(authorization)?.[1] ?? '');
  }

  async byToken(secret: string): Promise<Actor | undefined> {
    // The time that comparing digests takes says nothing about the secret.
    if (digestOf(secret) === this.adminDigest) return { name: 'admin', role: 'administrator' };
    return ISSUED_SECRET.test(secret) ? this.tokens.actorOf(secret) : undefined;
  }
}
