import createClient from 'openapi-fetch';
import { setReachable } from './reachability';
import type { components, paths } from './schema';

/** The named schemas of the OpenAPI document. */
export type Schemas = components['schemas'];

export const api = createClient<paths>();

/** A problem document that the server answered with. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly code: string | undefined;

  constructor(
    readonly status: number,
    readonly problem: { code?: string; detail?: string; title?: string } & Record<string, unknown>,
  ) {
    super(problem.detail ?? problem.title ?? `The server answered with status ${status}.`);
    this.code = problem.code;
  }
}

interface Answer<Data> {
  data?: Data;
  error?: unknown;
  response: Response;
}

/** The body of a successful answer. Any other answer throws an `ApiError`. */
export async function unwrap<Data>(request: Promise<Answer<Data>>): Promise<Data> {
  const { data, error, response } = await request.catch((cause: unknown) => {
    if (!(cause instanceof TypeError)) throw cause;
    setReachable(false);
    throw new Error('The server cannot be reached.', { cause });
  });
  // Berth's own errors are problem documents. Any other comes from a proxy that did not reach it.
  setReachable(response.status < 500 || typeof error === 'object');
  if (!response.ok) throw new ApiError(response.status, typeof error === 'object' ? { ...error } : {});
  return data as Data;
}

export function hasStatus(error: unknown, status: number): error is ApiError {
  return error instanceof ApiError && error.status === status;
}

/** The path parameters of a cluster's route: `api.GET('/api/v1/clusters/{name}/rules', inCluster(name))`. */
export function inCluster(name: string): { params: { path: { name: string } } } {
  return { params: { path: { name } } };
}
