import type { TLSSocket } from 'node:tls';
import { buildConnector } from 'undici';
import { z } from 'zod';
import type { Trust } from './endpoint';
import { LiveFailure, transportFailure } from './failure';

export const CONNECT_TIMEOUT_MS = 5000;

/** Finishes the handshake whatever the certificate is. A resumed session would show none, so none is kept. */
function handshaker(ca?: string): buildConnector.connector {
  return buildConnector({ ca, rejectUnauthorized: false, maxCachedSessions: 0, timeout: CONNECT_TIMEOUT_MS });
}

/** Hands a socket over, and so lets the token travel, only once the node has proved who it is. */
export function verifyingConnector(trust: Trust): buildConnector.connector {
  const handshake = handshaker(trust.by === 'ca' ? trust.certificate : undefined);
  return (options, callback) =>
    handshake(options, (error, socket) => {
      if (error) return callback(error, null);
      const doubt = doubtAbout(socket as TLSSocket, trust);
      if (doubt === undefined) return callback(null, socket);
      socket.destroy();
      callback(new LiveFailure('untrusted-certificate', `${options.host} ${doubt}`), null);
    });
}

function doubtAbout(socket: TLSSocket, trust: Trust): string | undefined {
  if (trust.by === 'fingerprints') {
    const { fingerprint256 } = socket.getPeerCertificate();
    if (trust.fingerprints.includes(fingerprint256)) return undefined;
    return `shows a certificate with the fingerprint ${fingerprint256}, which has not been confirmed.`;
  }
  if (socket.authorized) return undefined;
  const authority = trust.by === 'ca' ? 'the given CA' : 'a system CA';
  return `shows a certificate that ${authority} does not vouch for (${String(socket.authorizationError)}).`;
}

export const certificateSchema = z
  .object({
    fingerprint: z.string(),
    subject: z.string(),
    issuer: z.string(),
    expiresAt: z.iso.datetime(),
    trusted: z.boolean().describe('A system CA vouches for it at this address.'),
  })
  .meta({ id: 'Certificate' });
type Certificate = z.infer<typeof certificateSchema>;

/** What a node shows in the handshake, for its administrator to confirm. No request is sent. */
export function inspectCertificate(address: string): Promise<Certificate> {
  const { host, hostname, port, protocol } = new URL(address);
  return new Promise((resolve, reject) => {
    handshaker()({ host, hostname: hostname.replace(/^\[|\]$/g, ''), port, protocol }, (error, socket) => {
      if (error) return reject(transportFailure(host, error));
      const { authorized } = socket as TLSSocket;
      const certificate = (socket as TLSSocket).getPeerX509Certificate();
      socket.destroy();
      if (!certificate) return reject(new LiveFailure('bad-reply', `${host} shows no certificate.`));
      resolve({
        fingerprint: certificate.fingerprint256,
        subject: (certificate.subject ?? '').replaceAll('\n', ', '),
        issuer: (certificate.issuer ?? '').replaceAll('\n', ', '),
        expiresAt: new Date(certificate.validTo).toISOString(),
        trusted: authorized,
      });
    });
  });
}
