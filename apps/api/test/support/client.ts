import { randomUUID } from 'node:crypto';

export const ADMIN_TOKEN = 'a-token-for-tests-only';

export interface Answer {
  status: number;
  headers: Headers;
  /** Parsed if it is JSON, else the text. */
  // oxlint-disable-next-line typescript/no-explicit-any
  body: any;
}

type HeaderMap = Record<string, string>;

/** Calls Berth over HTTP. A path is under `/api/v1` unless it starts with `//`, which stands for the root. */
export class Client {
  constructor(
    readonly url: string,
    readonly headers: HeaderMap = { authorization: `Bearer ${ADMIN_TOKEN}` },
  ) {}

  withToken(token: string) {
    return new Client(this.url, { authorization: `Bearer ${token}` });
  }

  withHeaders(headers: HeaderMap) {
    return new Client(this.url, { ...this.headers, ...headers });
  }

  anonymous() {
    return new Client(this.url, {});
  }

  /** A string is sent as it is, and any other body as JSON. */
  async call(
    method: string,
    path: string,
    body?: unknown,
    headers: HeaderMap = {},
    signal?: AbortSignal,
  ): Promise<Answer> {
    const response = await fetch(this.url + (path.startsWith('//') ? path.slice(1) : `/api/v1${path}`), {
      method,
      signal,
      headers: {
        ...this.headers,
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson =
      text && /\bjson\b/.test(response.headers.get('content-type')?.replace('x-ndjson', '') ?? '');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  get = (path: string, headers?: HeaderMap) => this.call('GET', path, undefined, headers);
  delete = (path: string, headers?: HeaderMap) => this.call('DELETE', path, undefined, headers);
  post = (path: string, body?: unknown, headers?: HeaderMap) => this.call('POST', path, body, headers);
  put = (path: string, body?: unknown, headers?: HeaderMap) => this.call('PUT', path, body, headers);
  patch = (path: string, body?: unknown, headers?: HeaderMap) => this.call('PATCH', path, body, headers);
}

/** A name for a cluster or a user that no other test on the shared server has. */
export const uniqueName = (prefix = 'test') => `${prefix}-${randomUUID().slice(0, 8)}`;
