import { spawn, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Pool } from 'undici';

const TOKEN = randomUUID();

export type WithServer = <Result>(use: (server: Server) => Promise<Result>) => Promise<Result>;

/** A Berth process of the benchmark's own, and a client of it. */
export class Server {
  private constructor(
    private readonly child: ChildProcess,
    private readonly pool: Pool,
  ) {}

  static async start(dataDir: string, databaseUrl?: string): Promise<Server> {
    const settings = {
      BERTH_DATA_DIR: dataDir,
      BERTH_PORT: '0',
      BERTH_ADMIN_TOKEN: TOKEN,
      BERTH_LOG_LEVEL: 'error',
    };
    const env = { PATH: process.env.PATH, DATABASE_URL: databaseUrl, ...settings };
    const child = spawn(process.execPath, ['dist/berth.js', 'serve'], {
      env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    for await (const line of createInterface(child.stdout)) {
      const url = /ready at (\S+)/.exec(line)?.[1];
      if (url) return new Server(child, new Pool(url));
    }
    throw new Error('Berth did not start.');
  }

  /** Waits for the whole answer, and fails on an error, which would be quick for the wrong reason. */
  async call(method: string, path: string, body?: unknown): Promise<string> {
    const { status, text } = await this.send(method, path, body);
    if (status >= 300) throw new Error(`${method} ${path}: ${text.slice(0, 400)}`);
    return text;
  }

  async send(method: string, path: string, body?: unknown): Promise<{ status: number; text: string }> {
    const answer = await this.pool.request({
      method,
      path: `/api/v1/clusters${path}`,
      headers: {
        authorization: `Bearer ${TOKEN}`,
        ...(body !== undefined && { 'content-type': 'application/json' }),
      },
      body: JSON.stringify(body),
    });
    return { status: answer.statusCode, text: await answer.body.text() };
  }

  /** As Linux reports it: `VmRSS` is the present, and `VmHWM` the peak. */
  megabytes(field: 'VmRSS' | 'VmHWM'): number {
    const status = readFileSync(`/proc/${this.child.pid}/status`, 'utf8');
    return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) / 1024;
  }

  async stop(): Promise<void> {
    await this.pool.close();
    this.child.kill();
    await once(this.child, 'exit');
  }
}
