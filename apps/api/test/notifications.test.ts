import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fail, location, putRule } from '@berth/testing';
import { SMTPServer } from 'smtp-server';
import { expect, onTestFinished, test } from 'vitest';
import { proxmox9 } from '../../../libs/proxmox/test/stand-in';
import { useConnections } from './connection-support';
import { startReceiver } from './notification-support';
import { createLab } from './proxmox-api-support';
import { sharedBerth } from './support';

const api = sharedBerth();
const { connect } = useConnections(() => api);
const soon = (read) => expect.poll(read, { timeout: 60_000 });

async function add(settings) {
  const { status, body } = await api.post('/notifications', { name: 'On call', ...settings });
  expect(status, body.detail).toBe(201);
  onTestFinished(() => void api.delete(`/notifications/${body.id}`));
  return { ...body, test: async () => (await api.post(`/notifications/${body.id}/test`)).body.failure };
}

async function webhook(clusters: string[], settings = {}) {
  const receiver = await startReceiver();
  const notification = await add({ kind: 'webhook', url: receiver.url, clusters, ...settings });
  onTestFinished(async () => {
    await api.delete(`/notifications/${notification.id}`);
    await receiver.stop();
  });
  return { ...receiver, ...notification };
}

test('a worse verdict is posted, signed, with its cause and a link, and retried until it arrives', async () => {
  const [cluster, other] = [await createLab(api), await createLab(api)];
  const { requests, statuses, signingSecret } = await webhook([cluster]);
  statuses.push(503);
  const changes = [putRule(location('pin', ['vm:100'], { pve1: 0 }, { strict: true })), fail('pve1')];
  for (const name of [other, cluster]) await api.post(`/clusters/${name}/changes`, { changes });

  await soon(() => requests).toHaveLength(2);
  const { body, headers, text } = requests[1]!;
  expect(body).toEqual(requests[0]!.body);
  expect(body).toMatchObject({
    cluster,
    event: 'worse',
    message: expect.stringMatching(/not survived[^]*Stranded: vm:100\. .*pin/),
    link: expect.stringMatching(`/clusters/${cluster}/resilience$`),
    changes: [{ kind: 'verdict' }, { kind: 'resources' }],
  });
  const hmac = createHmac('sha256', Buffer.from(signingSecret.slice(6), 'base64'));
  hmac.update(`${headers['webhook-id']}.${headers['webhook-timestamp']}.${text}`);
  expect(headers['webhook-signature']).toBe(`v1,${hmac.digest('base64')}`);
});

test('a dropped rule and a missed prediction of a live cluster are told', async () => {
  const { name, node, sync } = await connect(proxmox9());
  const { requests } = await webhook([name]);
  node.state.nodes.get('pve1')!.online = false;
  for (const id of ['vm:100', 'vm:102']) node.state.place(id, 'pve3');
  node.state.rules.set('second', { type: 'node-affinity', resources: 'vm:100', nodes: 'pve3' });
  await sync();
  await soon(() => requests.map(({ body }) => body.message).join()).toMatch(
    /The manager drops db-home and second[^]*did not do what Berth predicted after: pve1 failed/,
  );
});

test('a test follows no redirect, and neither the address nor the reply is shown', async () => {
  const hook = await webhook([await createLab(api)], { name: '<!channel>', format: 'teams' });
  hook.statuses.push(307, 500);
  expect([await hook.test(), await hook.test(), await hook.test()]).toEqual([
    'It answered 307, and redirects are not followed.',
    'It answered 500.',
    null,
  ]);
  expect(hook.requests.map(({ path }) => path)).not.toContain('/elsewhere');
  expect(hook.requests[0]!.body).toMatchObject({
    text: expect.stringContaining('&lt;!channel&gt;'),
    attachments: [{ content: { type: 'AdaptiveCard' } }],
  });
  const { items } = (await api.get('/notifications')).body;
  expect(items).toContainEqual(
    expect.objectContaining({ id: hook.id, lastAttempt: { at: expect.any(String), failure: null } }),
  );
  expect(JSON.stringify(items)).not.toMatch(/hunter2|whsec/);
});

test('mail is sent after logging in, and never in the clear unless that was chosen', async () => {
  const mails: { to: string[]; text: string }[] = [];
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    onAuth: ({ password }, _, done) =>
      password === 'hunter2' ? done(null, { user: 1 }) : done(new Error('a private reply')),
    onData: (stream, { envelope }, done) => {
      void text(stream).then((body) => {
        mails.push({ to: envelope.rcptTo.map(({ address }) => address), text: body });
        done();
      });
    },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const settings = {
    kind: 'mail',
    clusters: [await createLab(api)],
    host: '127.0.0.1',
    port: server.server.address().port,
    from: 'berth@example.com',
    to: ['a@example.com', 'b@example.com'],
  };
  const send = async (encryption, password) =>
    (await add({ ...settings, encryption, login: { user: 'berth', password } })).test();

  expect(await send(undefined, 'hunter2')).toMatch(/^The mail server answered 5/);
  expect(await send('none', 'wrong')).toBe('The mail server answered 535.');
  expect(await send('none', 'hunter2')).toBeNull();
  expect(mails).toEqual([{ to: settings.to, text: expect.stringContaining('Subject: A test from Berth') }]);
  expect(JSON.stringify((await api.get('/notifications')).body)).not.toMatch(/hunter2|example\.com/);
});

test('a misspelt cluster or address is refused', async () => {
  const { id, url } = await webhook([await createLab(api)]);
  expect((await api.patch(`/notifications/${id}`, { clusters: ['nope'] })).body.code).toBe('unknown-cluster');
  for (const bad of [url.replace('http', 'ftp'), url.replace('//', '//me:secret@')])
    expect((await api.post('/notifications', { name: 'x', kind: 'webhook', url: bad })).status).toBe(400);
});
