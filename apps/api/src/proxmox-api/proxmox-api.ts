import { Refusal } from '@berth/model';
import { spellingsFor, WireError, type Spellings, type Write } from '@berth/proxmox';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { DataSource, In, type EntityManager } from 'typeorm';
import { ClusterStore, type StoredCluster } from '../clusters';
import { missing } from '../clusters/storage/head';
import { Compute, type AnswerOf } from '../compute';
import { FILTERS_CLUSTERS, sees } from '../http';
import { SpellingEntity } from './spelling.entity';
import { sendData, sendError } from './wire-reply';
import { BASE_PATH, notAuthenticated, readRequest } from './wire-request';

const BODY_BYTES = 512 * 1024;

/**
 * Serves Proxmox's API. It is a Fastify plugin and no Nest controller, because its bodies and its
 * errors, those of the gate included, take other forms than the rest of Berth's.
 */
@Injectable()
export class ProxmoxApi implements OnModuleInit {
  constructor(
    private readonly host: HttpAdapterHost,
    private readonly store: ClusterStore,
    private readonly compute: Compute,
    private readonly dataSource: DataSource,
  ) {}

  onModuleInit(): void {
    void this.host.httpAdapter.getInstance<FastifyInstance>().register((scope, _options, done) => {
      scope.setErrorHandler(sendError);
      scope.removeAllContentTypeParsers();
      scope.addContentTypeParser('*', { parseAs: 'string' }, (_request, body, parsed) => parsed(null, body));
      const route = { url: `${BASE_PATH}/*`, bodyLimit: BODY_BYTES, handler: this.handle };
      scope.route({ ...route, method: 'GET', config: { access: 'viewer', ...FILTERS_CLUSTERS } });
      scope.route({
        ...route,
        method: ['POST', 'PUT', 'DELETE', 'PATCH'],
        config: { access: 'operator', ...FILTERS_CLUSTERS },
      });
      done();
    });
  }

  private readonly handle = async (
    httpRequest: FastifyRequest,
    reply: FastifyReply,
  ): Promise<FastifyReply> => {
    const { actor, clusterName, ...request } = readRequest(httpRequest);
    if (!sees(actor, clusterName)) throw notAuthenticated(missing(clusterName).message);
    const stored = await this.store.read(clusterName).catch((error: unknown) => {
      throw error instanceof Refusal ? notAuthenticated(error.message) : error;
    });
    const { list, ids } = spellingsFor(request);
    const rows = await this.dataSource.manager.findBy(SpellingEntity, {
      clusterId: stored.id,
      list,
      ...(ids && { id: In(ids) }),
    });
    const spellings: Spellings = new Map(rows.map(({ id, properties }) => [id, properties]));
    let data: unknown;
    const serve = async (current: StoredCluster): Promise<AnswerOf<'serveProxmoxApi'>> => {
      requireStandaloneProxmox(current);
      const served = await this.compute.run('serveProxmoxApi', current, { request, spellings });
      if (served.error) throw new WireError(served.error.status, served.error.message, served.error.errors);
      data = served.data;
      return served;
    };
    if (request.method === 'GET') return sendData(reply, (await serve(stored)).data);

    // A write is built from the very revision that it is applied to, as Proxmox does under its lock.
    await this.store.update(clusterName, async (current) => {
      const { write, end } = await serve(current);
      if (!write || !end) return undefined;
      const { changes, moves } = write;
      const inTransaction = (manager: EntityManager): Promise<void> =>
        saveSpellings(manager, current.id, list, write);
      return { kind: 'changes', actor, after: end, steps: [{ changes }], moves, inTransaction };
    });
    return sendData(reply, data);
  };
}

/** A rehearsal must never reach a live cluster. */
function requireStandaloneProxmox({ name, connected, cluster }: StoredCluster): void {
  if (connected)
    throw new WireError(403, `${name} mirrors a live cluster. Rehearse on a standalone copy of it.`);
  if (cluster.manager !== 'proxmox') throw new WireError(403, `${name} is not a Proxmox cluster.`);
}

async function saveSpellings(
  manager: EntityManager,
  clusterId: string,
  list: string,
  { spellings }: Write,
): Promise<void> {
  for (const [id, properties] of Object.entries(spellings)) {
    if (properties)
      await manager.upsert(SpellingEntity, { clusterId, list, id, properties }, ['clusterId', 'list', 'id']);
    else await manager.delete(SpellingEntity, { clusterId, list, id });
  }
}
