import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';

const GROUPS = {
  admins: { role: 'administrator' },
  staff: { role: 'viewer' },
  dba: { role: 'operator', clusters: ['orders'] },
};

const FORM =
  '<!doctype html><html lang="en"><title>Provider</title><link rel="icon" href="data:,"><main><h1>Provider</h1>' +
  '<form method="post"><label>Login <input name="login"></label><button>Continue</button></form></main></html>';

/** A real OpenID Connect provider. Its address is not Berth's, so a browser treats it as another site. */
export async function startIdentityProvider() {
  const server = createServer().listen(0, '127.0.0.2');
  await once(server, 'listening');
  const issuer = `http://127.0.0.2:${server.address().port}`;
  /** By login. A test adds and changes them. */
  const people: Record<string, { preferred_username: string; groups: string[] }> = {};
  return {
    people,
    env: {
      BERTH_OIDC_ISSUER: issuer,
      BERTH_OIDC_CLIENT_ID: 'berth',
      BERTH_OIDC_CLIENT_SECRET: 'the secret of this test',
      BERTH_OIDC_GROUPS: JSON.stringify(GROUPS),
    },
    /** Berth's address is known only once it has started with `env`. */
    admit(berthUrl: string) {
      const provider = new Provider(issuer, {
        clients: [
          {
            client_id: 'berth',
            client_secret: 'the secret of this test',
            redirect_uris: [`${berthUrl}/api/auth/sso/callback`],
          },
        ],
        claims: { profile: ['preferred_username', 'groups'] },
        cookies: { keys: ['a key of this test'] },
        features: { devInteractions: { enabled: false } },
        ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
        findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
      });
      const answer = provider.callback();
      const serve = async (request, response) => {
        if (!request.url.startsWith('/interaction/')) return answer(request, response);
        if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(FORM);
        const accountId = new URLSearchParams(await text(request)).get('login');
        if (!people[accountId])
          return provider.interactionFinished(request, response, { error: 'access_denied' });
        const grant = new provider.Grant({ accountId, clientId: 'berth' });
        grant.addOIDCScope('openid profile email');
        return provider.interactionFinished(request, response, {
          login: { accountId },
          consent: { grantId: await grant.save() },
        });
      };
      server.on('request', (request, response) => void serve(request, response));
    },
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
