import { expect, test } from 'vitest';
import { Config } from './config';

test('by default Berth listens on loopback, with no token', () => {
  const config = new Config({ BERTH_ADMIN_TOKEN: '', DATABASE_URL: '' });
  expect(config).toMatchObject({
    host: '127.0.0.1',
    port: 8480,
    adminToken: undefined,
    databaseUrl: undefined,
  });
  expect(config.rateLimit).toBeGreaterThan(2000);
});

test.each([
  [{ BERTH_PORT: 'http' }, 'BERTH_PORT: must be a whole number'],
  [{ BERTH_PORT: '70000' }, 'BERTH_PORT: must be a whole number'],
  [{ BERTH_ADMIN_TOKEN: 'short' }, 'BERTH_ADMIN_TOKEN: must be 16 or more'],
  [{ DATABASE_URL: 'mysql://host/berth' }, 'DATABASE_URL: must look like'],
  [{ BERTH_PUBLIC_URL: 'berth.example.com' }, 'BERTH_PUBLIC_URL: must look like'],
  [{ BERTH_PUBLIC_URL: 'https://example.com/berth' }, 'BERTH_PUBLIC_URL: must have no path'],
  [{ BERTH_TRUST_PROXY: 'true' }, 'BERTH_TRUST_PROXY: must be an address'],
  [{ BERTH_TLS_KEY: 'key.pem' }, 'must be set together'],
  [{ BERTH_TLS_CERT: 'missing.pem', BERTH_TLS_KEY: 'missing.pem' }, 'no usable PEM pair'],
])('%j is refused', (environment, message) => {
  expect(() => new Config(environment)).toThrow(message);
});

test.each([
  [{ BERTH_HOST: '0.0.0.0' }, 'http://localhost:8480'],
  [{ BERTH_HOST: '::1' }, 'http://[::1]:8480'],
  [{ BERTH_PUBLIC_URL: 'https://Berth.example.com/' }, 'https://berth.example.com'],
])('with %j browsers are sent to %s', (environment, origin) => {
  expect(new Config(environment).origin()).toBe(origin);
});
