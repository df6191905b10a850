import type { Change } from '@berth/model';
import type { WireRequest } from '../client/node-client';
import { ID_KEY, type HaList, type Params } from '../wire/params';

/** One thing to ask of a cluster, by its API or on a node's command line. */
export type Call = { summary: string; params: Params; undo: Change[] } & (
  | { on: HaList; verb: 'create' | 'update' | 'delete'; id: string }
  | { on: 'resources'; verb: 'migrate' | 'relocate'; id: string }
  | { on: 'options'; verb: 'update' }
);

export function isMove({ verb }: Call): boolean {
  return verb === 'migrate' || verb === 'relocate';
}

export function requestOf(call: Call): WireRequest {
  const { params } = call;
  if (call.on === 'options') return { method: 'PUT', path: '/cluster/options', params };
  const list = `/cluster/ha/${call.on}`;
  const item = `${list}/${encodeURIComponent(call.id)}`;
  switch (call.verb) {
    case 'create':
      return { method: 'POST', path: list, params: { [ID_KEY[call.on]]: call.id, ...params } };
    case 'update':
      return { method: 'PUT', path: item, params };
    case 'delete':
      return { method: 'DELETE', path: item, params };
    default:
      return { method: 'POST', path: `${item}/${call.verb}`, params };
  }
}
