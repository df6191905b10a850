import { hash, timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Config } from '../config/config';
import type { Actor } from './access';

const digest = (secret: string): Buffer => hash('sha256', secret, 'buffer');

@Injectable()
export class Authenticator {
  private readonly adminDigest?: Buffer;

  constructor({ adminToken }: Config) {
    if (adminToken) this.adminDigest = digest(adminToken);
  }

  /** Whose token this is, if it is a valid one. */
  byToken(secret: string): Promise<Actor | undefined> {
    const isAdmin = this.adminDigest && timingSafeEqual(digest(secret), this.adminDigest);
    return Promise.resolve(isAdmin ? { name: 'admin', role: 'administrator' } : undefined);
  }
}
