import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { Problem } from '../http/problem';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** `sealed1.<key id>.<nonce, ciphertext and tag>` */
const SEALED = /^sealed1\.([0-9a-f]{16})\./;

/** The id of the key that sealed a value, if it is a sealed one. */
export const keyIdOf = (value: string): string | undefined => SEALED.exec(value)?.[1];

/** Encrypts what the database must not hold in the clear. A sealed value is ASCII text. */
export class SecretBox {
  /** Names the key without giving it away. */
  readonly keyId: string;
  readonly #key: Buffer;

  constructor(secretKey: string) {
    this.#key = Buffer.from(hkdfSync('sha256', secretKey, '', 'berth secret box', 32));
    this.keyId = Buffer.from(hkdfSync('sha256', secretKey, '', 'berth key id', 8)).toString('hex');
  }

  seal(text: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key, nonce);
    const bytes = Buffer.concat([nonce, cipher.update(text, 'utf8'), cipher.final(), cipher.getAuthTag()]);
    return `sealed1.${this.keyId}.${bytes.toString('base64url')}`;
  }

  open(sealed: string): string {
    if (keyIdOf(sealed) !== this.keyId) {
      const message =
        'A stored secret was encrypted with another key. Set BERTH_SECRET_KEY to that key, or store the secret again.';
      throw new Problem(503, 'wrong-secret-key', message);
    }
    const bytes = Buffer.from(sealed.replace(SEALED, ''), 'base64url');
    const nonce = bytes.subarray(0, NONCE_BYTES);
    const decipher = createDecipheriv(CIPHER, this.#key, nonce, { authTagLength: TAG_BYTES });
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([
      decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)),
      decipher.final(),
    ]).toString();
  }
}
