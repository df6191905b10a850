import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';

/** Debian keeps the server's programs off the PATH. */
const DEBIAN = '/usr/lib/postgresql';
const program = (name: string) =>
  existsSync(DEBIAN) ? join(DEBIAN, readdirSync(DEBIAN).at(-1), 'bin', name) : name;

/** PostgreSQL refuses to run as root. */
const NOBODY = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;

/** A PostgreSQL server of the test file's own, which a drill may stop and start. */
export function usePostgres() {
  const folder = mkdtempSync(join(tmpdir(), 'berth-postgres-'));
  const run = (name: string, ...args: string[]) =>
    execFileSync(program(name), ['-D', folder, ...args], { ...NOBODY, cwd: folder, stdio: 'ignore' });
  let port = 0;
  const server = {
    url: '',
    start: () => run('pg_ctl', 'start', '-o', `-p ${port} -k ${folder} -h 127.0.0.1`),
    stop: (mode: 'fast' | 'immediate' = 'fast') => run('pg_ctl', 'stop', '-m', mode),
  };
  beforeAll(async () => {
    if (NOBODY) chownSync(folder, NOBODY.uid, NOBODY.gid);
    run('initdb', '--username=berth', '--auth=trust', '--encoding=UTF8', '--no-sync');
    port = await freePort();
    server.url = `postgres://berth@127.0.0.1:${port}/postgres`;
    server.start();
  });
  afterAll(() => {
    server.stop('immediate');
    rmSync(folder, { recursive: true });
  });
  return server;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
