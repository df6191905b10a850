import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { createSecureContext } from 'node:tls';
import { clusterNameSchema } from '@berth/model';
import envPaths from 'env-paths';
import { attempt, omitBy } from 'es-toolkit';
import { z } from 'zod';
import { roleSchema } from '../access/access';
import { SetupError } from './setup-error';

const wholeNumber = (min: number, max: number): z.ZodType<number> => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int({ error }).min(min, { error }).max(max, { error });
};

const grantSchema = z.strictObject({ role: roleSchema, clusters: z.array(clusterNameSchema).optional() });
export type GroupGrant = z.infer<typeof grantSchema>;

const groupsSchema = z
  .string()
  .transform((text) => attempt((): unknown => JSON.parse(text))[1])
  .pipe(z.record(z.string(), grantSchema, 'must be JSON, such as {"admins":{"role":"administrator"}}'));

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
    BERTH_OIDC_ISSUER: z
      .url({ error: 'must look like https://login.example.com', abort: true })
      .regex(/^(https:\/\/|http:\/\/(localhost|127(\.\d+){3})(:\d+)?(\/|$))/, 'must start with https://')
      .optional(),
    BERTH_OIDC_CLIENT_ID: z.string().optional(),
    BERTH_OIDC_CLIENT_SECRET: z.string().optional(),
    BERTH_OIDC_GROUPS: groupsSchema.optional(),
    BERTH_OIDC_GROUPS_CLAIM: z.string().default('groups'),
    BERTH_OIDC_SCOPES: z
      .string()
      .regex(/(^| )openid( |$)/, 'must include openid')
      .default('openid profile email'),
    BERTH_RATE_LIMIT: wholeNumber(1, 1e6).default(20_000),
    BERTH_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  })
  .refine((variables) => !variables.BERTH_TLS_CERT === !variables.BERTH_TLS_KEY, {
    error: 'and BERTH_TLS_KEY must be set together',
    path: ['BERTH_TLS_CERT'],
  })
  .refine(
    ({ BERTH_OIDC_ISSUER: issuer, BERTH_OIDC_CLIENT_ID: client, BERTH_OIDC_GROUPS: groups }) =>
      !issuer === !client && !issuer === !groups,
    {
      error: 'it, BERTH_OIDC_CLIENT_ID and BERTH_OIDC_GROUPS must be set together',
      path: ['BERTH_OIDC_ISSUER'],
    },
  );

export interface SingleSignOnSettings {
  issuer: string;
  clientId: string;
  clientSecret: string | undefined;
  scopes: string;
  groupsClaim: string;
  groups: Record<string, GroupGrant>;
}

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
  readonly singleSignOn?: SingleSignOnSettings;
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
    if (data.BERTH_OIDC_ISSUER) {
      this.singleSignOn = {
        issuer: data.BERTH_OIDC_ISSUER,
        clientId: data.BERTH_OIDC_CLIENT_ID!,
        clientSecret: data.BERTH_OIDC_CLIENT_SECRET,
        scopes: data.BERTH_OIDC_SCOPES,
        groupsClaim: data.BERTH_OIDC_GROUPS_CLAIM,
        groups: data.BERTH_OIDC_GROUPS!,
      };
    }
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
