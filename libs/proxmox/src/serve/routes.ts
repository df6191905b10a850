import type { WireRequest } from '../client/node-client';
import { ID_KEY, type Params } from '../wire/params';
import { WireError } from '../wire/wire-error';
import { GroupList } from './group-list';
import { optionsEntry, writeOptions } from './options';
import { allowOnly, withPathParam } from './parameters';
import { ResourceList } from './resource-list';
import { RuleList } from './rule-list';
import type { SectionList } from './section-list';
import { currentStatusEntries, inventoryEntries, managerStatusEntry, membershipEntries } from './status';
import type { View } from './view';

export type ServedRequest = Required<Omit<WireRequest, 'method'>> & { method: string };

type Handler = (view: View, params: Params, id: string) => unknown;

/** The release whose API Berth follows. */
const VERSION_ENTRY = { version: '9.2.11', release: '9.2', repoid: '0000000000000000' };

const ITEM_PATH = /^(\/cluster\/ha\/(?:rules|groups|resources))\/([^/]+)(.*)$/s;
const resources = new ResourceList();

const ROUTES = new Map<string, Handler>([
  ['GET /version', plain(() => VERSION_ENTRY)],
  ['GET /nodes', plain(({ cluster }) => inventoryEntries(cluster, { type: 'node' }))],
  ['GET /cluster/status', plain(membershipEntries)],
  ['GET /cluster/resources', ({ cluster }, params) => inventoryEntries(cluster, params)],
  ['GET /cluster/options', plain(optionsEntry)],
  ['PUT /cluster/options', writeOptions],
  ['GET /cluster/ha/status', plain(() => [{ name: 'current' }, { name: 'manager_status' }])],
  ['GET /cluster/ha/status/current', plain(currentStatusEntries)],
  ['GET /cluster/ha/status/manager_status', plain(managerStatusEntry)],
  ...[new RuleList(), new GroupList(), resources].flatMap(listRoutes),
  ...(['migrate', 'relocate'] as const).map((verb): [string, Handler] => [
    `POST /cluster/ha/resources/{id}/${verb}`,
    onItem(resources, (view, params, id) => resources.move(view, id, params, verb === 'relocate')),
  ]),
]);

/** Gives the answer's `data`, or throws a `WireError`. */
export function serveRequest(view: View, { method, path, params }: ServedRequest): unknown {
  const [, list, id = '', rest] = ITEM_PATH.exec(path) ?? [];
  const handler = ROUTES.get(`${method} ${list ? `${list}/{id}${rest}` : path}`);
  if (!handler) throw new WireError(501, `Method '${method} ${path}' not implemented`);
  return handler(view, params, id);
}

/** The list whose spellings a request reads and writes, with the items that it can mean if it does not read all. */
export function spellingsFor({ method, path }: ServedRequest): { list: string; ids?: string[] } {
  const [, list = '', id] = /^\/cluster\/(?:ha\/)?([a-z]+)(?:\/([\w:-]+))?/.exec(path) ?? [];
  if (id !== undefined) return { list, ids: [id, `vm:${id}`, `ct:${id}`] };
  return method === 'GET' ? { list } : { list, ids: [] };
}

function plain(entryOf: (view: View) => unknown): Handler {
  return (view, params) => {
    allowOnly(params, []);
    return entryOf(view);
  };
}

function listRoutes(list: SectionList): [string, Handler][] {
  const path = `/cluster/ha/${list.name}`;
  const read: Handler = (view, params, id) => {
    allowOnly(params, [ID_KEY[list.name]]);
    return list.read(view, id);
  };
  return [
    [`GET ${path}`, (view, params) => list.list(view, params)],
    [`POST ${path}`, (view, params) => list.create(view, params)],
    [`GET ${path}/{id}`, onItem(list, read)],
    [`PUT ${path}/{id}`, onItem(list, (view, params, id) => list.update(view, id, params))],
    [`DELETE ${path}/{id}`, onItem(list, (view, params, id) => list.remove(view, id, params))],
  ];
}

function onItem(list: SectionList, handler: Handler): Handler {
  return (view, params, id) =>
    handler(view, withPathParam(params, ID_KEY[list.name], id), list.resolve(view.cluster, id));
}
