import { parse as parseForm } from 'node:querystring';
import type { Readable } from 'node:stream';
import { LIMITS } from '@berth/model';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { JsonGauge } from './json-gauge';
import { Problem } from './problem';

const MB = 2 ** 20;

export const BODY_LIMITS = {
  /** Base64 and JSON's escapes make an import longer than its files. */
  bytes: Math.ceil(LIMITS.importBytes * 1.4),
  formBytes: MB,
  values: 500_000,
  depth: 64,
  /** Of all the bodies above 1 MB that are being read or served. */
  bytesInFlight: LIMITS.importBytes * 4,
} as const;

/** JSON everywhere, and forms for Proxmox's clients. */
export function parseRequestBodies(server: FastifyInstance): void {
  const parseJson = server.getDefaultJsonParser('error', 'ignore');
  server.removeAllContentTypeParsers();

  server.addContentTypeParser('application/json', (request, stream, done) => {
    readJsonText(request, stream).then((text) => (text ? parseJson(request, text, done) : done(null)), done);
  });
  server.addContentTypeParser<string>(
    'application/x-www-form-urlencoded',
    { parseAs: 'string', bodyLimit: BODY_LIMITS.formBytes },
    (request, text, done) => {
      if (request.url.startsWith('/api2/'))
        return done(null, { ...parseForm(text, '&', '=', { maxKeys: 0 }) });
      done(new Problem(415, 'unsupported-media-type', 'Send JSON, with "Content-Type: application/json".'));
    },
  );
  limitBytesInFlight(server);
}

function readJsonText(request: FastifyRequest, stream: Readable): Promise<string> {
  const { bodyLimit } = request.routeOptions;
  const gauge = new JsonGauge();
  const chunks: Buffer[] = [];
  let bytes = 0;
  return new Promise((resolve, reject) => {
    const refuse = (limit: string): void => {
      stream.off('data', take).resume();
      chunks.length = 0;
      reject(new Problem(413, 'payload-too-large', `The body is over the limit of ${limit}.`));
    };
    const take = (chunk: Buffer): void => {
      chunks.push(chunk);
      bytes += chunk.length;
      gauge.read(chunk);
      if (bytes > bodyLimit) refuse(`${bodyLimit} bytes`);
      else if (gauge.values > BODY_LIMITS.values) refuse(`${BODY_LIMITS.values} JSON values`);
      else if (gauge.deepest > BODY_LIMITS.depth) refuse(`${BODY_LIMITS.depth} levels of nesting`);
    };
    if (Number(request.headers['content-length']) > bodyLimit) return refuse(`${bodyLimit} bytes`);
    stream.on('data', take);
    stream.on('end', () => resolve(Buffer.concat(chunks.splice(0)).toString()));
    stream.on('error', () => reject(new Problem(400, 'malformed-request', 'The body broke off.')));
  });
}

/** Each large body is within its limit, but enough of them at once would exhaust memory. */
function limitBytesInFlight(server: FastifyInstance): void {
  let inFlight = 0;
  server.addHook('preParsing', ({ headers }, reply, payload, done) => {
    const bytes = Number(headers['content-length'] ?? 0);
    if (bytes <= MB || bytes > BODY_LIMITS.bytes || reply.raw.destroyed) return done(null, payload);
    if (inFlight + bytes > BODY_LIMITS.bytesInFlight) {
      return done(new Problem(503, 'busy', 'Too many large requests are under way.', { retryAfter: 5 }));
    }
    inFlight += bytes;
    reply.raw.once('close', () => (inFlight -= bytes));
    done(null, payload);
  });
}
