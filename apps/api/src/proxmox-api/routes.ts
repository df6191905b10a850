import {
  allowOnly,
  currentStatusEntries,
  GroupList,
  ID_KEY,
  inventoryEntries,
  managerStatusEntry,
  membershipEntries,
  ResourceList,
  RuleList,
  VERSION_ENTRY,
  WireError,
  type Moment,
  type Params,
  type SectionList,
} from '@berth/proxmox';
import type { Rehearsal } from './rehearsal';
import { withPathParam, type WireRequest } from './wire-request';

type Handler = (rehearsal: Rehearsal, params: Params, id: string) => unknown;

const ITEM_PATH = /^(\/cluster\/ha\/(?:rules|groups|resources))\/([^/]+)(.*)$/s;
const resources = new ResourceList();

const ROUTES = new Map<string, Handler>([
  ['GET /version', status(() => VERSION_ENTRY)],
  ['GET /nodes', status(({ cluster }) => inventoryEntries(cluster, { type: 'node' }))],
  ['GET /cluster/status', status(membershipEntries)],
  ['GET /cluster/resources', (rehearsal, params) => inventoryEntries(rehearsal.moment.cluster, params)],
  ['GET /cluster/options', (rehearsal, params) => rehearsal.readOptions(params)],
  ['PUT /cluster/options', (rehearsal, params) => rehearsal.writeOptions(params)],
  ['GET /cluster/ha/status', status(() => [{ name: 'current' }, { name: 'manager_status' }])],
  ['GET /cluster/ha/status/current', status(currentStatusEntries)],
  ['GET /cluster/ha/status/manager_status', status(managerStatusEntry)],
  ...[new RuleList(), new GroupList(), resources].flatMap(listRoutes),
  ...(['migrate', 'relocate'] as const).map((verb): [string, Handler] => [
    `POST /cluster/ha/resources/{id}/${verb}`,
    onItem(resources, (rehearsal, params, id) => rehearsal.move(id, params, verb === 'relocate')),
  ]),
]);

export function answer(rehearsal: Rehearsal, { method, path, params }: WireRequest): unknown {
  const [, list, id = '', rest] = ITEM_PATH.exec(path) ?? [];
  const handler = ROUTES.get(`${method} ${list ? `${list}/{id}${rest}` : path}`);
  if (!handler) throw new WireError(501, `Method '${method} ${path}' not implemented`);
  return handler(rehearsal, params, id);
}

function status(entryOf: (moment: Moment) => unknown): Handler {
  return ({ moment }, params) => {
    allowOnly(params, []);
    return entryOf(moment);
  };
}

function listRoutes(list: SectionList): [string, Handler][] {
  const { name, failures } = list;
  const path = `/cluster/ha/${name}`;
  return [
    [`GET ${path}`, async (rehearsal, params) => list.list(await rehearsal.view(name), params)],
    [
      `POST ${path}`,
      (rehearsal, params) =>
        rehearsal.write({ list: name, failure: failures.create, rule: params.rule }, (view) =>
          list.create(view, params),
        ),
    ],
    [
      `GET ${path}/{id}`,
      onItem(list, async (rehearsal, params, id) => {
        allowOnly(params, [ID_KEY[name]]);
        return list.read(await rehearsal.view(name, id), id);
      }),
    ],
    [
      `PUT ${path}/{id}`,
      onItem(list, (rehearsal, params, id) =>
        rehearsal.write({ list: name, id, failure: failures.update, rule: params.rule }, (view) =>
          list.update(view, id, params),
        ),
      ),
    ],
    [
      `DELETE ${path}/{id}`,
      onItem(list, (rehearsal, params, id) =>
        rehearsal.write({ list: name, failure: failures.remove }, (view) => list.remove(view, id, params)),
      ),
    ],
  ];
}

function onItem(list: SectionList, handler: Handler): Handler {
  return (rehearsal, params, id) =>
    handler(
      rehearsal,
      withPathParam(params, ID_KEY[list.name], id),
      list.resolve(rehearsal.moment.cluster, id),
    );
}
