import { inspect } from 'node:util';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { z } from 'zod';
import {
  ApiError,
  clusterAuthority,
  createAuthority,
  issueCertificate,
  proxmox8,
  StandIn,
  TOKEN,
} from '../../test/stand-in';
import { addressSchema, tokenSchema, trustSchema } from './endpoint';
import { CLIENT_LIMITS, NodeClient } from './node-client';
import { inspectCertificate } from './tls';

let node: StandIn;
beforeEach(async () => {
  node = await StandIn.start(proxmox8());
});
afterEach(() => node.stop());

async function ask(endpoint = {}, limits = {}, address = node.address) {
  const client = new NodeClient(address, { ...node.endpoint, ...endpoint }, { ...CLIENT_LIMITS, ...limits });
  return client.get('/version', z.object({ release: z.string() })).finally(() => client.close());
}

describe('trust', () => {
  const byCa = ({ cert }) => ({ trust: { by: 'ca', certificate: cert } });

  test("a confirmed fingerprint and the cluster's CA are each enough", async () => {
    expect(await ask()).toEqual({ release: '8.4' });
    expect(await ask(byCa(clusterAuthority()))).toEqual({ release: '8.4' });
  });

  test.each([
    [
      'a wrong fingerprint',
      () => ({ trust: { by: 'fingerprints', fingerprints: [clusterAuthority().fingerprint] } }),
    ],
    ['another CA', () => byCa(createAuthority())],
    ['the system CAs', () => ({ trust: { by: 'system' } })],
  ])('under %s, no request leaves', async (_name, endpoint) => {
    await expect(ask(endpoint())).rejects.toMatchObject({ code: 'untrusted-certificate' });
    expect(node.received).toEqual([]);
  });

  test("the CA does not vouch for a certificate of another host's", async () => {
    const other = await StandIn.start(
      proxmox8(),
      'pve1',
      issueCertificate(clusterAuthority(), 'pve9', 'DNS:pve9'),
    );
    await expect(ask(byCa(clusterAuthority()), {}, other.address)).rejects.toThrow('ALTNAME_INVALID');
    expect(other.received).toEqual([]);
    await other.stop();
  });

  test('a fingerprint holds over a reconnection', async () => {
    const client = new NodeClient(node.address, node.endpoint);
    node.intercept = (_request, response) => void response.setHeader('connection', 'close');
    for (let i = 0; i < 3; i++) await client.send({ method: 'GET', path: '/version' });
    expect(node.received).toHaveLength(3);
    await client.close();
  });

  test('a certificate is inspected without a request', async () => {
    expect(await inspectCertificate(node.address)).toMatchObject({
      fingerprint: node.identity.fingerprint,
      subject: 'CN=pve1',
      issuer: 'CN=Proxmox Virtual Environment',
      trusted: false,
    });
    expect(node.received).toEqual([]);
  });
});

describe('replies', () => {
  test('a redirect is not followed', async () => {
    node.intercept = (_request, response) =>
      Boolean(response.writeHead(302, { location: `${node.address}/next` }).end());
    await expect(ask()).rejects.toThrow('redirect');
    expect(node.received).toHaveLength(1);
  });

  test.each([
    ['silence', () => true],
    [
      'a reply that never ends',
      (_request, response) => Boolean(response.writeHead(200).write('{"data":')) || true,
    ],
  ])('%s is a timeout', async (_name, intercept) => {
    node.intercept = intercept;
    await expect(ask({}, { timeoutMs: 200 })).rejects.toMatchObject({ code: 'timeout' });
  });

  test('a reply past the bound is cut off', async () => {
    await expect(ask({}, { replyBytes: 20 })).rejects.toThrow('too large');
  });

  test('a web page is not taken for Proxmox', async () => {
    node.intercept = (_request, response) => Boolean(response.end('<html>Sign in</html>'));
    await expect(ask()).rejects.toThrow('does not answer as Proxmox VE');
  });

  test('a wrong secret is named as such', async () => {
    await expect(ask({ token: { ...TOKEN, secret: 'wrong' } })).rejects.toMatchObject({
      code: 'token-rejected',
    });
  });

  test('the reason comes from the status line of an older server, and never holds the secret', async () => {
    node.intercept = () => {
      throw new ApiError(400, `Bad token ${TOKEN.secret}.`, { nodes: 'invalid format' });
    };
    await expect(ask()).rejects.toThrow('with 400: Bad token [secret]. nodes: invalid format');
    expect(inspect(new NodeClient(node.address, node.endpoint), { depth: 9 })).not.toContain(TOKEN.secret);
  });
});

describe('what an administrator types', () => {
  test.each([
    [' PVE1 ', 'https://pve1:8006'],
    ['pve1/', 'https://pve1:8006'],
    ['192.0.2.1:443', 'https://192.0.2.1:443'],
    ['2001:db8::1', 'https://[2001:db8::1]:8006'],
    ['[2001:db8::1]:8007', 'https://[2001:db8::1]:8007'],
    ['https://pve1:8006/#v1:0:18:4:::::::', 'https://pve1:8006'],
    ['https://pve.example.com/api2/json', 'https://pve.example.com:443'],
  ])('%s is %s', (typed, address) => expect(addressSchema.parse(typed)).toBe(address));

  test.each(['', 'http://pve1:8006', 'https://root:secret@pve1', 'pve 1', 'pve1:99999'])(
    '"%s" is no address',
    (typed) => expect(addressSchema.safeParse(typed).success).toBe(false),
  );

  test('a token cannot add a header, and a key is not stored as a CA', () => {
    expect(tokenSchema.safeParse({ ...TOKEN, secret: 'a\r\nx-more: 1' }).success).toBe(false);
    const { cert, key } = clusterAuthority();
    expect(trustSchema.safeParse({ by: 'ca', certificate: cert }).success).toBe(true);
    expect(trustSchema.safeParse({ by: 'ca', certificate: cert + key }).success).toBe(false);
  });
});
