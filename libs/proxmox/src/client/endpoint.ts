import { X509Certificate } from 'node:crypto';
import { isIPv6 } from 'node:net';
import { attempt } from 'es-toolkit';
import { z } from 'zod';

const MOST_ADDRESSES = 16;
const PROXMOX_PORT = 8006;

/** `pve1`, `10.0.0.1:8006` or a URL copied from the browser, as `https://host:port`. */
function originOf(address: string): string | undefined {
  const bare = isIPv6(address) ? `[${address}]` : address;
  const withPort = /:\d+(\/|$)/.test(bare) ? bare : bare.replace(/\/|$/, `:${PROXMOX_PORT}/`);
  const url = URL.parse(address.includes('://') ? address : `https://${withPort}`);
  if (url?.protocol !== 'https:' || url.username || url.password) return undefined;
  return `https://${url.hostname}:${url.port || 443}`;
}

export const addressSchema = z
  .string()
  .trim()
  .max(300)
  .refine((address) => originOf(address) !== undefined, {
    error: 'give a host name, host:port or an https:// address without credentials',
    abort: true,
  })
  .overwrite((address) => originOf(address) ?? address);

export const addressesSchema = z
  .array(addressSchema)
  .min(1)
  .max(MOST_ADDRESSES)
  .overwrite((addresses) => [...new Set(addresses)]);

const fingerprintSchema = z
  .string()
  .trim()
  .toUpperCase()
  .regex(/^([0-9A-F]{2}:){31}[0-9A-F]{2}$/, 'give a SHA-256 fingerprint: 32 hex pairs joined by colons');

function isCertificate(pem: string): boolean {
  const [error] = attempt(() => new X509Certificate(pem));
  return !error && !pem.includes('PRIVATE KEY');
}

export const trustSchema = z
  .discriminatedUnion('by', [
    z.strictObject({ by: z.literal('system') }),
    z.strictObject({
      by: z.literal('ca'),
      certificate: z.string().max(65_536).refine(isCertificate, 'give a certificate in PEM form, and no key'),
    }),
    z.strictObject({
      by: z.literal('fingerprints'),
      fingerprints: z.array(fingerprintSchema).min(1).max(MOST_ADDRESSES),
    }),
  ])
  .meta({ id: 'Trust' });
export type Trust = z.infer<typeof trustSchema>;

export const tokenSchema = z
  .strictObject({
    id: z
      .string()
      .trim()
      .max(200)
      .regex(/^[^\s:/]+@[A-Za-z][\w.-]+![A-Za-z][\w.-]*$/, 'write it as user@realm!name')
      .regex(/^[!-~]*$/, 'use ASCII characters'),
    secret: z
      .string()
      .trim()
      .regex(/^[\w-]{1,200}$/, 'give only the secret, which looks like a UUID'),
  })
  .meta({ id: 'ProxmoxToken' });
export type Token = z.infer<typeof tokenSchema>;

/** Where a live cluster is, and how each side knows the other. */
export interface Endpoint {
  addresses: readonly string[];
  trust: Trust;
  token: Token;
}
