import { hash, randomBytes, randomUUID, scrypt, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';

export const accountNameSchema = z
  .string()
  .toLowerCase()
  .regex(
    /^[a-z0-9][\w.@-]{0,63}$/,
    'use up to 64 letters, digits and . _ @ -, starting with a letter or digit',
  );

export const newPasswordSchema = z.string().min(12, 'use 12 characters or more').max(256);

/** Tokens, sessions and links are random, so a plain hash is enough to store them by. */
export const digestOf = (secret: string): string => hash('sha256', secret);

/** A lower-case UUID, which is all that Proxmox's clients accept as a token's secret. */
export function newSecret(): { secret: string; digest: string } {
  const secret = randomUUID();
  return { secret, digest: digestOf(secret) };
}

/** N, r and p. Each hash records its own, so these can rise later. */
const COST = [2 ** 15, 8, 3];

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url');
  const key = await derive(password, salt, COST);
  return ['scrypt', COST.join(), salt, key.toString('base64url')].join('$');
}

/** Takes as long without a stored hash, so that its time does not tell which names exist. */
export async function verifyPassword(password: string, stored: string | null | undefined): Promise<boolean> {
  const [, cost = COST.join(), salt = '', key] = stored?.split('$') ?? [];
  const derived = await derive(password, salt, cost.split(',').map(Number));
  return key !== undefined && timingSafeEqual(derived, Buffer.from(key, 'base64url'));
}

function derive(password: string, salt: string, [N, r, p]: number[]): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    scrypt(password.normalize('NFKC'), salt, 32, { N, r, p, maxmem: 2 ** 28 }, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}
