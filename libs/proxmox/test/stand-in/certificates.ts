import { execFileSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Identity {
  key: string;
  cert: string;
  fingerprint: string;
}

const NEW_KEY = '-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem';

/** A private CA, as each cluster has. */
export function createAuthority(): Identity {
  const name = '/CN=Proxmox Virtual Environment';
  const settings = '[req]\ndistinguished_name=dn\n[dn]\n[ca]\nbasicConstraints=critical,CA:TRUE\n';
  return openssl({ 'ca.cnf': settings }, [
    [...`req -x509 -config ca.cnf -extensions ca ${NEW_KEY} -days 2 -out cert.pem -subj`.split(' '), name],
  ]);
}

export function issueCertificate(authority: Identity, name: string, altNames = 'IP:127.0.0.1'): Identity {
  const files = { 'ca.pem': authority.cert, 'ca.key': authority.key, ext: `subjectAltName=${altNames}` };
  return openssl(files, [
    `req ${NEW_KEY} -subj /CN=${name} -out csr.pem`.split(' '),
    'x509 -req -in csr.pem -CA ca.pem -CAkey ca.key -CAcreateserial -sha256 -extfile ext -days 2 -out cert.pem'.split(
      ' ',
    ),
  ]);
}

function openssl(files: Record<string, string>, commands: string[][]): Identity {
  const cwd = mkdtempSync(join(tmpdir(), 'berth-certificates-'));
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    for (const args of commands) execFileSync('openssl', args, { cwd, stdio: 'pipe' });
    const cert = readFileSync(join(cwd, 'cert.pem'), 'utf8');
    const key = readFileSync(join(cwd, 'key.pem'), 'utf8');
    return { key, cert, fingerprint: new X509Certificate(cert).fingerprint256 };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
