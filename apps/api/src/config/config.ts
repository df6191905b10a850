import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { createSecureContext } from 'node:tls';
import envPaths from 'env-paths';
import { omitBy } from 'es-toolkit';
import { z } from 'zod';
import { SetupError } from './setup-error';

const wholeNumber = (min: number, max: number): z.ZodType<number> => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int({ error }).min(min, { error }).max(max, { error });
};

const variablesSchema = z
  .object({
    BERTH_HOST: z.string().default('127.0.0.1'),
    BERTH_PORT: wholeNumber(0, 65_535).default(8480),
    BERTH_DATA_DIR: z.string().default(envPaths('berth', { suffix: '' }).data),
    DATABASE_URL: z
      .string()
      .regex(/^postgres(ql)?:\/\//, 'must look like postgres://user:password@host/database')
      .optional(),
    BERTH_ADMIN_TOKEN: z
      .string()
      .regex(/^[!-~]{16,}$/, 'must be 16 or more printable ASCII characters, without spaces')
      .optional(),
    BERTH_SECRET_KEY: z.string().min(32, 'must be 32 characters or more').optional(),
    BERTH_PUBLIC_URL: z
      .url({ protocol: /^https?$/, error: 'must look like https://berth.example.com', abort: true })
      .refine((url) => new URL(url).pathname === '/', 'must have no path')
      .transform((url) => new URL(url).origin)
      .optional(),
    BERTH_TRUST_PROXY: z
      .string()
      .transform((list) => list.split(',').map((address) => address.trim()))
      .pipe(z.array(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], 'must be an address or a range')))
      .optional(),
    BERTH_TLS_CERT: z.string().optional(),
    BERTH_TLS_KEY: z.string().optional(),
    BERTH_RATE_LIMIT: wholeNumber(1, 1e6).default(20_000),
    BERTH_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  })
  .refine((variables) => !variables.BERTH_TLS_CERT === !variables.BERTH_TLS_KEY, {
    error: 'and BERTH_TLS_KEY must be set together',
    path: ['BERTH_TLS_CERT'],
  });

export interface Tls {
  cert: Buffer;
  key: Buffer;
}

/** The environment's settings, checked. */
export class Config {
  readonly host: string;
  readonly port: number;
  readonly dataDir: string;
  readonly databaseUrl?: string;
  readonly adminToken?: string;
  readonly secretKey?: string;
  readonly publicUrl?: string;
  readonly trustedProxies?: string[];
  readonly tls?: Tls;
  /** Requests a second, for each token or user. */
  readonly rateLimit: number;
  readonly logLevel: string;

  constructor(environment: NodeJS.ProcessEnv) {
    // Compose and systemd pass an unset variable as an empty one.
    const { data, error } = variablesSchema.safeParse(omitBy(environment, (value) => value === ''));
    if (error) {
      const lines = error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`);
      throw new SetupError(lines.join('\n'));
    }
    this.host = data.BERTH_HOST;
    this.port = data.BERTH_PORT;
    this.dataDir = resolve(data.BERTH_DATA_DIR);
    this.databaseUrl = data.DATABASE_URL;
    this.adminToken = data.BERTH_ADMIN_TOKEN;
    this.secretKey = data.BERTH_SECRET_KEY;
    this.publicUrl = data.BERTH_PUBLIC_URL;
    this.trustedProxies = data.BERTH_TRUST_PROXY;
    if (data.BERTH_TLS_CERT && data.BERTH_TLS_KEY)
      this.tls = readTls(data.BERTH_TLS_CERT, data.BERTH_TLS_KEY);
    this.rateLimit = data.BERTH_RATE_LIMIT;
    this.logLevel = data.BERTH_LOG_LEVEL;
  }

  /** Where a browser finds Berth. */
  origin(port = this.port): string {
    const host = ['0.0.0.0', '::'].includes(this.host) ? 'localhost' : this.host;
    const authority = `${host.includes(':') ? `[${host}]` : host}:${port}`;
    return this.publicUrl ?? `${this.tls ? 'https' : 'http'}://${authority}`;
  }
}

function readTls(certPath: string, keyPath: string): Tls {
  try {
    const tls = { cert: readFileSync(certPath), key: readFileSync(keyPath) };
    createSecureContext(tls);
    return tls;
  } catch (error) {
    throw new SetupError(
      `BERTH_TLS_CERT and BERTH_TLS_KEY are no usable PEM pair: ${(error as Error).message}`,
    );
  }
}
