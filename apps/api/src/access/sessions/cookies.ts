import { Injectable } from '@nestjs/common';
import { parse, serialize } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Config } from '../../config/config';

/** Cookies that scripts cannot read. */
@Injectable()
export class Cookies {
  constructor(private readonly config: Config) {}

  get(request: FastifyRequest, name: string): string | undefined {
    return parse(request.headers.cookie ?? '')[this.cookieFor(request, name).name];
  }

  set(
    reply: FastifyReply,
    plainName: string,
    value: string,
    maxAge: number,
    sameSite: 'strict' | 'lax',
  ): void {
    const { name, secure } = this.cookieFor(reply.request, plainName);
    reply.header(
      'set-cookie',
      serialize(name, value, { path: '/', httpOnly: true, sameSite, secure, maxAge }),
    );
  }

  /** The prefix keeps a neighbouring host from planting a cookie, but browsers take it only over HTTPS. */
  private cookieFor(request: FastifyRequest, name: string): { name: string; secure: boolean } {
    const secure = request.protocol === 'https' || this.config.origin().startsWith('https:');
    return { name: secure ? `__Host-${name}` : name, secure };
  }
}
