import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Problem } from '../http/problem';
import { permits, type Actor, type Role } from './access';
import { Authenticator } from './authenticator';

/** A bearer token, or the secret in Proxmox's `PVEAPIToken=<user>@<realm>!<id>=<secret>`. */
const TOKEN = /^(?:Bearer +|PVEAPIToken[= ][^=]+=)(\S+)$/i;
const PUBLIC_BODY_BYTES = 64 * 1024;

/** Enforces `@Access`. It is a Fastify hook and no Nest guard, because a guard runs after the body is read. */
@Injectable()
export class Gate {
  constructor(private readonly authenticator: Authenticator) {}

  install(server: FastifyInstance): void {
    server.decorateRequest('actor', null);
    server.addHook('onRoute', (route) => {
      const access = route.config?.access;
      if (!access) throw new Error(`${String(route.method)} ${route.url} lacks @Access.`);
      if (access === 'public') route.bodyLimit = PUBLIC_BODY_BYTES;
    });
    server.addHook('onRequest', (request) => this.admit(request));
  }

  private async admit(request: FastifyRequest): Promise<void> {
    const needed = neededRole(request);
    if (!needed) return;
    const actor = await this.identify(request);
    if (!actor) throw new Problem(401, 'unauthenticated', 'Sign in, or send a valid token.');
    request.actor = actor;
    if (!permits(actor.role, needed)) throw new Problem(403, 'forbidden', `This needs the role ${needed}.`);
  }

  private async identify({ headers }: FastifyRequest): Promise<Actor | undefined> {
    const secret = TOKEN.exec(headers.authorization ?? '')?.[1];
    return secret ? this.authenticator.byToken(secret) : undefined;
  }
}

/** A stranger does not learn which API routes exist. */
function neededRole({ routeOptions, url }: FastifyRequest): Role | undefined {
  const { access } = routeOptions.config;
  if (!access || routeOptions.url === '/*') return url.startsWith('/api/v1') ? 'viewer' : undefined;
  return access === 'public' ? undefined : access;
}
