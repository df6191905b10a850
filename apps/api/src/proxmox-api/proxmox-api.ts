import { Refusal } from '@berth/model';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { ClusterStore } from '../clusters';
import { ClustersService } from '../clusters/clusters.service';
import { Compute } from '../compute';
import { Rehearsal, snapshotOf } from './rehearsal';
import { answer } from './routes';
import { SpellingStore } from './spelling-store';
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
    private readonly clusters: ClustersService,
    private readonly compute: Compute,
    private readonly spellings: SpellingStore,
  ) {}

  onModuleInit(): void {
    void this.host.httpAdapter.getInstance<FastifyInstance>().register((scope, _options, done) => {
      scope.setErrorHandler(sendError);
      scope.removeAllContentTypeParsers();
      scope.addContentTypeParser('*', { parseAs: 'string' }, (_request, body, parsed) => parsed(null, body));
      const route = { url: `${BASE_PATH}/*`, bodyLimit: BODY_BYTES, handler: this.handle };
      scope.route({ ...route, method: 'GET', config: { access: 'viewer' } });
      scope.route({ ...route, method: ['POST', 'PUT', 'DELETE', 'PATCH'], config: { access: 'operator' } });
      done();
    });
  }

  private readonly handle = async (
    httpRequest: FastifyRequest,
    reply: FastifyReply,
  ): Promise<FastifyReply> => {
    const request = readRequest(httpRequest);
    const stored = await this.store.read(request.clusterName).catch((error: unknown) => {
      throw error instanceof Refusal ? notAuthenticated(error.message) : error;
    });
    const snapshot = await snapshotOf(stored, this.compute);
    const rehearsal = new Rehearsal(snapshot, request.actor, this.clusters, this.compute, this.spellings);
    return sendData(reply, await answer(rehearsal, request));
  };
}
