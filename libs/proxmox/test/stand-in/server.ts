import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer, type Server } from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { createAuthority, issueCertificate, type Identity } from './certificates';
import { groupRoutes, resourceRoutes, ruleRoutes } from './config-routes';
import { factRoutes } from './fact-routes';
import { ApiError, type ClusterState } from './state';
import { statusRoutes } from './status-routes';

export type Routes = Record<string, (params: Record<string, string>, id: string) => unknown>;

export interface Received {
  /** Such as `PUT /cluster/ha/rules/web`. */
  line: string;
  params: Record<string, string>;
}

/** Runs before a request is answered. It may change the cluster, throw an `ApiError`, or return true to take the reply over. */
export type Interceptor = (request: Received, response: ServerResponse) => boolean | void;

const OPEN_TO_ALL = [
  '/version',
  '/access/permissions',
  '/access/acl',
  '/cluster/resources',
  '/cluster/options',
];

let authority: Identity | undefined;
const identities = new Map<string, Identity>();

export const clusterAuthority = () => (authority ??= createAuthority());
export const TOKEN = { id: 'berth@pve!sync', secret: randomUUID() };

/** One node's API on loopback, which follows Proxmox's own server and shares no code with Berth. */
export class StandIn {
  readonly received: Received[] = [];
  intercept: Interceptor | undefined;
  address = '';
  private readonly server: Server;

  private constructor(
    readonly state: ClusterState,
    private readonly node: string,
    readonly identity: Identity,
  ) {
    this.server = createServer(identity, (request, response) => void this.serve(request, response));
  }

  static async start(state: ClusterState, node = 'pve1', identity?: Identity): Promise<StandIn> {
    if (!identities.has(node)) identities.set(node, issueCertificate(clusterAuthority(), node));
    const standIn = new StandIn(state, node, identity ?? identities.get(node)!);
    await once(standIn.server.listen(0, '127.0.0.1'), 'listening');
    standIn.address = `https://127.0.0.1:${(standIn.server.address() as AddressInfo).port}`;
    return standIn;
  }

  get endpoint() {
    const trust = { by: 'fingerprints' as const, fingerprints: [this.identity.fingerprint] };
    return { addresses: [this.address], trust, token: TOKEN };
  }

  get writes(): Received[] {
    return this.received.filter(({ line }) => !line.startsWith('GET'));
  }

  /** Drops every connection, as a dead node does. The port stays ours, so nothing else can be reached there. */
  goDown(): void {
    this.server.closeAllConnections();
    this.server.prependListener('connection', (socket) => socket.destroy());
  }

  async stop(): Promise<void> {
    this.server.closeAllConnections();
    await new Promise((resolve) => this.server.close(resolve));
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams } = new URL(request.url!, this.address);
    const path = decodeURIComponent(pathname).replace('/api2/json', '');
    const body = await text(request).catch(() => '');
    const params = Object.fromEntries([...new URLSearchParams(body), ...searchParams]);
    const received = { line: `${request.method} ${path}`, params };
    this.received.push(received);
    if (request.headers.authorization !== `PVEAPIToken=${TOKEN.id}=${TOKEN.secret}`) {
      return void response.writeHead(401, 'Authentication failed!').end();
    }
    const headers = { 'content-type': 'application/json;charset=UTF-8' };
    try {
      if (this.intercept?.(received, response)) return;
      const bodyless = request.method === 'GET' || request.method === 'DELETE';
      if (request.headers['transfer-encoding'] || (bodyless && body))
        throw new ApiError(501, 'unexpected content');
      const data = this.answer(request.method!, path, params) ?? null;
      response.writeHead(200, headers).end(JSON.stringify({ data }));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // Proxmox VE 8 stands for the servers that give a reason only in the status line.
      const message = this.state.major >= 9 ? `${error.message}\n` : undefined;
      response.writeHead(error.status, error.message, headers);
      response.end(JSON.stringify({ data: null, message, errors: error.errors }));
    }
  }

  /** Answers a request as if it had come over the wire. */
  answer(method: string, path: string, params: Record<string, string>): unknown {
    const { state } = this;
    const routes = {
      ...statusRoutes(state, this.node),
      ...factRoutes(state, path),
      ...resourceRoutes(state),
      ...groupRoutes(state),
      ...ruleRoutes(state),
    };
    const [, collection, id = '', rest] =
      /^(\/cluster\/ha\/(?:rules|groups|resources))\/([^/]+)(.*)/.exec(path) ?? [];
    const route = routes[`${method} ${collection ? `${collection}/:id${rest}` : path}`];
    if (!route) throw new ApiError(501, `Method '${method} ${path}' not implemented`);

    const toWrite = path === '/cluster/options' ? 'Sys.Modify' : 'Sys.Console';
    const privilege = method === 'GET' ? 'Sys.Audit' : toWrite;
    if (!(method === 'GET' && OPEN_TO_ALL.includes(path)) && !state.may('/', privilege)) {
      throw new ApiError(403, `Permission check failed (/, ${privilege})`);
    }
    if (method !== 'GET' && !state.quorate) throw new ApiError(500, 'cluster not ready - no quorum?');
    return route(params, id);
  }
}
