import { pick } from 'es-toolkit';
import { expect, onTestFinished } from 'vitest';
import { proxmox9, StandIn } from '../../../../libs/proxmox/test/stand-in';
import { startReceiver } from '../notification-support';
import { PASSWORD } from './accounts';
import type { Client } from './client';

export async function standInForTest() {
  const node = await StandIn.start(proxmox9());
  onTestFinished(() => node.stop());
  return node;
}

/** Stores something in every table that a backup holds, and gives the secret of a viewer's token. */
export async function storeSamples(api: Client, node: StandIn): Promise<string> {
  const send = async (method: string, path: string, body: unknown, headers = {}) => {
    const answer = await api.call(method, path, body, headers);
    expect(answer.status, JSON.stringify(answer.body)).toBeLessThan(300);
    return answer.body;
  };
  const apply = (cluster: string, ...changes) => send('POST', `/clusters/${cluster}/changes`, { changes });

  await send('POST', '/clusters', { name: 'rules', example: 'proxmox-9-rules' });
  await send('POST', '/clusters', { name: 'groups', example: 'proxmox-8-groups' });
  await send('POST', '/clusters', { name: 'pacemaker', example: 'pacemaker-database' });
  await send('POST', '/connections', {
    name: 'live',
    ...node.endpoint,
    writable: true,
    intervalSeconds: 86_400,
  });

  await apply('rules', { op: 'set-node-state', node: 'pve2', state: 'maintenance' });
  await apply('rules', { op: 'set-resource', resource: 'vm:133', settings: { comment: `"é😀" \\ '; --` } });
  await send('POST', '/clusters/groups/changes', {
    changes: [{ op: 'set-node-state', node: 'hv1', state: 'offline' }],
    comment: 'A drill.',
  });
  await apply('pacemaker', { op: 'set-node-state', node: 'db1', state: 'maintenance' });
  await apply('pacemaker', { op: 'delete-resource', resource: 'web-address' });
  await apply('live', { op: 'move-resource', resource: 'vm:102', node: 'pve3' });

  await send('PUT', '/clusters/rules/labels', { labels: ['prod'] });

  const pool = { name: 'workers', nodes: ['pve1', 'pve3'], minPerZone: 1, maxPerZone: 5, standby: '40%' };
  await send('POST', '/clusters/rules/node-pools', pool);
  await send('PUT', '/clusters/rules/standby/settings', {
    reserve: { cpu: '300m', memory: '512Mi' },
    zones: ['a'],
  });
  const asProxmox = {
    authorization: api.headers.authorization.replace('Bearer ', 'PVEAPIToken=admin@berth!rules='),
  };
  await send(
    'PUT',
    '//api2/json/cluster/ha/rules/mail-home',
    { type: 'node-affinity', nodes: 'pve2:1,pve1:2,pve3:0', strict: 0 },
    asProxmox,
  );

  const receiver = await startReceiver();
  onTestFinished(async () => {
    await receiver.stop();
  });
  await send('POST', '/notifications', {
    name: 'chat',
    kind: 'webhook',
    url: receiver.url,
    clusters: ['groups'],
  });

  await send('POST', '/users', { name: 'operator', role: 'operator', password: PASSWORD });
  await send('POST', '/users', { name: 'limited', role: 'viewer', clusters: ['rules', 'groups'] });
  await send('POST', '/tokens', { name: 'timer', role: 'uploader', clusters: ['pacemaker'] });
  return (await send('POST', '/tokens', { name: 'viewer', role: 'viewer', expiresAt: null })).secret;
}

/** The routes that show the samples. A connected cluster's are left out, since a sync may change them. */
export function samplePaths(): string[] {
  const ofEach = ['state', 'history', 'history/2'];
  return [
    ...['rules', 'groups', 'pacemaker'].flatMap((name) =>
      ofEach.map((route) => `/clusters/${name}/${route}`),
    ),
    '/clusters/pacemaker/history/3',
    '/clusters/rules/labels',
    '/clusters/rules/node-pools',
    '/clusters/rules/standby/settings',
    '/clusters/live/history/2',
    '/notifications',
    '/users',
    '/tokens',
  ];
}

export async function readAll(api: Client, paths: string[]) {
  const read = async (path: string) => {
    const { status, body } = await api.get(path);
    expect(status, path).toBe(200);
    // The rest of a state is the engine's opinion, and not stored.
    return [path, path.endsWith('/state') ? pick(body, ['revision', 'cluster']) : body];
  };
  return Object.fromEntries(await Promise.all(paths.map(read)));
}
