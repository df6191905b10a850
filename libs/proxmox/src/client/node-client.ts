import { LIMITS } from '@berth/model';

import { Pool, type Dispatcher } from 'undici';
import { z } from 'zod';
import type { Endpoint } from './endpoint';
import { LiveFailure, transportFailure } from './failure';
import { dataOf, envelopeOf, notProxmox, type Reply } from './reply';
import { verifyingConnector } from './tls';

export interface WireRequest {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** Below `/api2/json`. */
  path: string;
  params?: Record<string, string>;
}

export interface ClientLimits {
  /** For one whole request. */
  timeoutMs: number;
  replyBytes: number;
  /** Ends every request at once. */
  signal?: AbortSignal;
}

export const CLIENT_LIMITS: ClientLimits = { timeoutMs: 20_000, replyBytes: LIMITS.importBytes };

// pveproxy runs three workers.
const CONNECTIONS = 3;
const LONGEST_EXPLANATION = 1000;

/** Talks to one node. Everything that can go wrong comes out as a `LiveFailure`. */
export class NodeClient {
  readonly host: string;
  readonly #pool: Pool;
  readonly #token: Endpoint['token'];
  private readonly abort = (): void => void this.close();

  constructor(
    readonly address: string,
    { trust, token }: Omit<Endpoint, 'addresses'>,
    private readonly limits = CLIENT_LIMITS,
  ) {
    this.host = new URL(address).host;
    this.#token = token;
    this.#pool = new Pool(address, {
      connect: verifyingConnector(trust),
      connections: CONNECTIONS,
      maxResponseSize: limits.replyBytes,
    });
    limits.signal?.addEventListener('abort', this.abort);
  }

  async get<Data>(path: string, schema: z.ZodType<Data>): Promise<Data> {
    return dataOf(await this.fetch({ method: 'GET', path }), schema);
  }

  async send(request: WireRequest): Promise<unknown> {
    return dataOf(await this.fetch(request), z.unknown());
  }

  async fetch(request: WireRequest): Promise<Reply> {
    const [response, text] = await this.exchange(request).catch((error: unknown) => {
      throw transportFailure(this.host, error);
    });
    if (response.statusCode !== 200) throw this.failure(request, response, text);
    return { host: this.host, path: request.path, text };
  }

  close(): Promise<void> {
    this.limits.signal?.removeEventListener('abort', this.abort);
    return this.#pool.destroy();
  }

  private async exchange({ method, path, params }: WireRequest): Promise<[Dispatcher.ResponseData, string]> {
    this.limits.signal?.throwIfAborted();
    const hasBody = method === 'POST' || method === 'PUT';
    const response = await this.#pool.request({
      method,
      path: `/api2/json${path}`,
      headers: {
        authorization: `PVEAPIToken=${this.#token.id}=${this.#token.secret}`,
        ...(hasBody && { 'content-type': 'application/x-www-form-urlencoded' }),
      },
      ...(hasBody ? { body: new URLSearchParams(params).toString() } : { query: params }),
      signal: AbortSignal.timeout(this.limits.timeoutMs),
    });
    return [response, await response.body.text()];
  }

  private failure(
    { method, path }: WireRequest,
    { statusCode: status, statusText }: Dispatcher.ResponseData,
    body: string,
  ): LiveFailure {
    const { host } = this;
    if (status === 401)
      return new LiveFailure('token-rejected', `${host} does not accept the token.`, status);
    if (status < 300) return notProxmox(host, status);
    if (status < 400)
      return new LiveFailure('bad-reply', `${host} answers with a redirect, which is not followed.`, status);
    const reply = envelopeOf(body);
    // Servers from before 2025 give their reason only in the status line.
    const details = Object.entries(reply?.errors ?? {}).map(([key, text]) => `${key}: ${text}`);
    const explanation = [reply?.message ?? statusText, ...details]
      .join(' ')
      .replaceAll(this.#token.secret, '[secret]')
      .replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ')
      .trim()
      .slice(0, LONGEST_EXPLANATION);
    const message = `${host} answered ${method} ${decodeURIComponent(path)} with ${status}: ${explanation}`;
    return new LiveFailure(status === 403 ? 'missing-privileges' : 'refused', message, status);
  }
}
