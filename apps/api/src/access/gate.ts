import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { missing } from '../clusters/storage/head';
import { Config } from '../config/config';
import { Problem } from '../http/problem';
import { permits, sees, type Actor, type Role } from './access';
import { Authenticator } from './authenticator';
import { KnownActors } from './known-actors';
import { RateLimiter } from './rate-limiter';

const PUBLIC_BODY_BYTES = 64 * 1024;

/** The routes that can end a session or a token, or change a role. */
const ACCOUNT_ROUTES = /^\/api\/(auth|v1\/users|v1\/tokens)\b/;

const CLUSTER_ROUTES = '/api/v1/clusters/:name';
const UPLOAD_ROUTE = `PUT ${CLUSTER_ROUTES}/files`;

export interface GuardedRoute {
  method: string;
  url: string;
  access: Role | 'public';
}

/** Enforces `@Access`. It is a Fastify hook and no Nest guard, because a guard runs after the body is read. */
@Injectable()
export class Gate {
  /** Every route that the server has. */
  readonly routes: GuardedRoute[] = [];
  private readonly limiter: RateLimiter;

  constructor(
    private readonly authenticator: Authenticator,
    private readonly actors: KnownActors,
    { rateLimit }: Config,
  ) {
    this.limiter = new RateLimiter(rateLimit);
  }

  install(server: FastifyInstance): void {
    server.decorateRequest('actor', null);
    server.addHook('onRoute', (route) => {
      const access = route.config?.access;
      if (!access) throw new Error(`${String(route.method)} ${route.url} lacks @Access.`);
      if (access === 'public') route.bodyLimit = PUBLIC_BODY_BYTES;
      for (const method of [route.method].flat()) this.routes.push({ method, url: route.url, access });
    });
    server.addHook('onRequest', (request) => this.admit(request));
    server.addHook('onSend', ({ method, routeOptions }, _reply, payload, done) => {
      if (method !== 'GET' && ACCOUNT_ROUTES.test(routeOptions.url ?? '')) this.actors.forget();
      done(null, payload);
    });
  }

  private async admit(request: FastifyRequest): Promise<void> {
    const needed = neededRole(request);
    if (needed) await this.requireRole(request, needed);
    // Refusing an unknown route here spares reading its body.
    if (request.is404) throw new Problem(404, 'not-found', 'There is no such route.');
  }

  private async requireRole(request: FastifyRequest, needed: Role): Promise<void> {
    const actor = await this.authenticator.identify(request);
    if (!actor) throw new Problem(401, 'unauthenticated', 'Sign in, or send a valid token.');
    request.actor = actor;
    if (!this.limiter.admits(actor.name)) {
      const message = `The limit is ${this.limiter.perSecond} requests a second.`;
      throw new Problem(429, 'rate-limit', message, { retryAfter: 1 });
    }
    if (actor.isUploader) {
      if (`${request.method} ${request.routeOptions.url}` !== UPLOAD_ROUTE || request.url.includes('?'))
        throw new Problem(403, 'forbidden', "This token can only send a cluster's files.");
    } else if (!permits(actor.role, needed)) {
      throw new Problem(403, 'forbidden', `This needs the role ${needed}.`);
    }
    if (actor.clusters && !request.is404) requireGrant(actor, request);
  }
}

/** Before anything is read, so that no answer can tell a hidden cluster from one that does not exist. */
function requireGrant(actor: Actor, { routeOptions, params }: FastifyRequest): void {
  if (routeOptions.url?.startsWith(CLUSTER_ROUTES)) {
    const { name } = params as { name: string };
    if (!sees(actor, name)) throw missing(name);
  } else if (!routeOptions.config.filtersClusters) {
    throw new Problem(403, 'forbidden', 'This needs an account that is not limited to some clusters.');
  }
}

function neededRole({ routeOptions, url }: FastifyRequest): Role | undefined {
  const { access = 'public' } = routeOptions.config;
  if (access !== 'public') return access;
  // Nothing under /api/v1 is public, be it a route or not.
  return url.startsWith('/api/v1') ? 'viewer' : undefined;
}
