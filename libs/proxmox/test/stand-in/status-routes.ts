import { verify, TEXT, EDIT } from './parameters';
import type { Routes } from './server';
import { ApiError, type ClusterState, type StandInNode } from './state';

const now = () => Math.floor(Date.now() / 1000);
const CRS_KEYS = ['ha', 'ha-rebalance-on-start'];
const REBALANCE_KEYS = ['', '-threshold', '-margin', '-hold-duration', '-method'].map(
  (suffix) => `ha-auto-rebalance${suffix}`,
);

export function statusRoutes(state: ClusterState, localNode: string): Routes {
  const voters = () =>
    [...state.nodes].map(([name, { votes }]) => ({ node: name, name, quorum_votes: String(votes) }));
  return {
    'GET /version': () => ({
      version: state.version,
      release: state.version.replace(/\.\d+$/, ''),
      repoid: '0123456789abcdef',
    }),
    'GET /access/permissions': () =>
      Object.fromEntries(
        ['/', '/access', '/nodes', '/pool', '/sdn', '/storage', '/vms', ...Object.keys(state.permissions)]
          .map((path) => [path, state.privilegesOn(path)] as const)
          .filter(([, privileges]) => Object.keys(privileges).length > 0),
      ),
    'GET /access/acl': () =>
      Object.entries(state.permissions).map(([path, privileges]) => ({
        path,
        type: 'user',
        ugid: 'berth@pve',
        roleid: Object.keys(privileges).length > 0 ? 'Custom' : 'NoAccess',
        propagate: 1,
      })),
    'GET /cluster/status': () => [
      { type: 'cluster', id: 'cluster', name: state.name, nodes: state.nodes.size, quorate: +state.quorate },
      ...[...state.nodes].map(([name, { online }], index) => ({
        type: 'node',
        id: `node/${name}`,
        name,
        nodeid: index + 1,
        online: +online,
        local: +(name === localNode),
      })),
    ],
    'GET /cluster/config/join': () => {
      const [unresolved] = [...state.nodes].find(([, node]) => node.unresolved) ?? [];
      if (unresolved) throw new ApiError(500, `hostname lookup '${unresolved}' failed`);
      return { preferred_node: localNode, nodelist: voters() };
    },
    'GET /cluster/config/nodes': voters,
    'GET /cluster/config/qdevice': () => state.qdevice,
    'GET /cluster/resources': () => [
      ...guestEntries(state),
      ...nodeEntries(state),
      { type: 'storage', id: 'storage/pve1/local', node: 'pve1', storage: 'local', status: 'available' },
      { type: 'sdn', id: 'sdn/pve1/localnetwork', node: 'pve1', sdn: 'localnetwork', status: 'ok' },
    ],
    'GET /cluster/ha/status/manager_status': () => managerStatus(state, localNode),
    'GET /cluster/options': () => (state.may('/', 'Sys.Audit') ? state.options : {}),
    'PUT /cluster/options': (params) => {
      const { delete: unset = '', ...settings } = verify(params, {
        crs: TEXT,
        ha: TEXT,
        delete: EDIT.delete,
      });
      for (const key of String(unset).split(',')) delete state.options[key];
      for (const [key, text] of Object.entries(settings)) {
        const pairs = Object.fromEntries(
          String(text)
            .split(',')
            .map((pair) => pair.split('=')),
        );
        if (key === 'crs') verifyCrs(state, pairs);
        state.options[key] = pairs;
      }
    },
  };
}

function verifyCrs({ version }: ClusterState, crs: Record<string, string>): void {
  const recent = Number.parseFloat(version) >= 9.2;
  const known = recent ? [...CRS_KEYS, ...('ha-auto-rebalance' in crs ? REBALANCE_KEYS : [])] : CRS_KEYS;
  if (Object.keys(crs).some((key) => !known.includes(key)) || (crs.ha === 'dynamic' && !recent)) {
    throw new ApiError(400, 'Parameter verification failed.', { crs: 'invalid format' });
  }
}

function nodeEntries(state: ClusterState) {
  return [...state.nodes].map(([node, { online, forgotten, maxcpu, maxmem }]) => {
    const visible = state.may(`/nodes/${node}`, 'Sys.Audit');
    const guests = [...state.guests.values()].filter((guest) => guest.node === node && guest.running);
    const used = (size: 'maxcpu' | 'maxmem') =>
      guests.reduce((sum, guest) => sum + guest[size] * guest.busy, 0);
    return {
      type: 'node',
      id: `node/${node}`,
      node,
      status: online ? 'online' : 'offline',
      ...(visible && !forgotten && { maxcpu, maxmem }),
      ...(visible &&
        online && {
          cpu: used('maxcpu') / maxcpu + 0.01,
          mem: Math.round(used('maxmem') + maxmem / 32),
          uptime: now() % 1e6,
        }),
    };
  });
}

function guestEntries(state: ClusterState) {
  return [...state.guests]
    .filter(([sid]) => state.may(`/vms/${sid.slice(3)}`, 'VM.Audit'))
    .map(([sid, { node, name, running, maxcpu, maxmem, busy, template, paused }]) => {
      const type = sid.startsWith('vm') ? 'qemu' : 'lxc';
      const vmid = Number(sid.slice(3));
      const entry = { type, id: `${type}/${vmid}`, vmid, node, hastate: state.services.get(sid)?.state };
      if (state.nodes.get(node)!.forgotten) return { ...entry, status: 'unknown' };
      const use = running ? { cpu: busy, mem: Math.round(maxmem * busy) } : { cpu: 0, mem: 0 };
      const status = paused ? 'paused' : running ? 'running' : 'stopped';
      return { ...entry, status, name, template: template ? 1 : 0, maxcpu, maxmem, ...use };
    });
}

function managerStatus(state: ClusterState, localNode: string) {
  const quorum = { node: localNode, quorate: state.quorate ? '1' : '0' };
  if (!state.managerHasRun) return { quorum, manager_status: { node_status: {} }, lrm_status: {} };
  const byNode = (value: (node: StandInNode) => unknown) =>
    Object.fromEntries([...state.nodes].map(([name, node]) => [name, value(node)]));
  return {
    quorum,
    manager_status: {
      master_node: localNode,
      timestamp: now() - state.managerSilentSeconds,
      disarm: state.disarm && { mode: state.disarm, state: 'disarmed' },
      node_status: byNode(({ online, maintenance }) =>
        !online ? 'unknown' : maintenance ? 'maintenance' : 'online',
      ),
      node_request: byNode(({ maintenance }) => (maintenance ? { maintenance: 1 } : {})),
      service_status: Object.fromEntries(
        [...state.services].map(([sid, service]) => [
          sid,
          { ...service, uid: sid, ...(service.state === 'started' && { running: 1 }) },
        ]),
      ),
    },
    lrm_status: byNode(({ maintenance, stoppedInMode }) => ({
      mode: stoppedInMode ?? (state.disarm ? 'disarm' : maintenance ? 'maintenance' : 'active'),
      state: 'active',
      timestamp: now() - (stoppedInMode ? 600 : 0),
    })),
  };
}
