import { badParameters, WireError, type Params, type ServedRequest } from '@berth/proxmox';
import { attempt, groupBy, isPlainObject, mapValues } from 'es-toolkit';
import type { FastifyRequest } from 'fastify';
import type { Actor } from '../http';

export const BASE_PATH = '/api2/json';

/** A request, read as Proxmox reads it. */
interface WireRequest extends ServedRequest {
  actor: Actor;
  clusterName: string;
}

export const notAuthenticated = (hint: string): WireError =>
  new WireError(401, `Authentication failed!\n${hint}`);

export const TOKEN_FORM = 'Send the header Authorization: PVEAPIToken=<token name>@berth!<cluster>=<secret>.';

/** The gate has checked the secret. Clients discard an endpoint's path, so the token's id names the cluster. */
const TOKEN_ID = /^PVEAPIToken[= ]([^=]+)@berth!([\w-]+)=/;

export function readRequest(request: FastifyRequest): WireRequest {
  const { actor, method, headers } = request;
  const [, user, clusterName] = TOKEN_ID.exec(headers.authorization ?? '') ?? [];
  if (!actor || !clusterName) throw notAuthenticated(TOKEN_FORM);
  const tokenName = actor.name.replace(/^token:/, '');
  if (user?.toLowerCase() !== tokenName)
    throw notAuthenticated(`This secret goes with the user ${tokenName}@berth.`);

  const below = (request.params as { '*'?: string })['*'] ?? '';
  const { _dc, ...params } = {
    ...bodyParams(request),
    ...formParams(request.url.split('?').slice(1).join('?')),
  };
  return { actor, clusterName, method, path: `/${below.split('/').filter(Boolean).join('/')}`, params };
}

function bodyParams({ body, headers }: FastifyRequest): Params {
  if (typeof body !== 'string' || body === '') return {};
  if (!headers['content-type']?.startsWith('application/json')) return formParams(body);
  const [, json] = attempt((): unknown => JSON.parse(body));
  if (!isPlainObject(json)) throw new WireError(400, 'The body is not a JSON object.');
  const given = Object.entries(json).filter(([, value]) => value !== null);
  return Object.fromEntries(
    given.map(([key, value]) => [
      key,
      [value]
        .flat()
        .map((item) => textOf(key, item))
        .join(','),
    ]),
  );
}

function textOf(key: string, value: unknown): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number' || typeof value === 'boolean') return String(Number(value));
  throw badParameters({ [key]: 'type check failed' });
}

/** A repeated key makes a list. Proxmox also ends a value at a `;` or `=` that is not escaped. */
function formParams(text: string): Params {
  const pairs = [...new URLSearchParams(text.replaceAll(';', '&').replace(/(=[^&=]*)=[^&]*/g, '$1'))];
  return mapValues(
    groupBy(pairs, ([key]) => key),
    (same) => same.map(([, value]) => value).join(','),
  );
}
