import * as oidc from 'openid-client';
import type { SingleSignOnSettings } from '../../config/config';

const TIMEOUT_S = 10;

/** What ties the provider's answer to the browser that asked. */
export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
}

export interface Identity {
  /** The issuer and its own id for the person, which no one else ever gets. */
  subject: string;
  name: string;
  groups: string[];
}

/** The OpenID Connect provider. It is asked anew at each sign-in, so Berth starts and runs while it is down. */
export class Provider {
  constructor(
    private readonly settings: SingleSignOnSettings,
    private readonly callback: string,
  ) {}

  async challenge(): Promise<{ url: string; challenge: Challenge }> {
    const challenge = {
      state: oidc.randomState(),
      nonce: oidc.randomNonce(),
      verifier: oidc.randomPKCECodeVerifier(),
    };
    const { href } = oidc.buildAuthorizationUrl(await this.discover(), {
      redirect_uri: this.callback,
      scope: this.settings.scopes,
      state: challenge.state,
      nonce: challenge.nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(challenge.verifier),
      code_challenge_method: 'S256',
    });
    return { url: href, challenge };
  }

  /** `query` is what the provider sent the browser back with. */
  async identify(query: string, { state, nonce, verifier }: Challenge): Promise<Identity> {
    const server = await this.discover();
    const tokens = await oidc.authorizationCodeGrant(server, new URL(query, this.callback), {
      expectedState: state,
      expectedNonce: nonce,
      pkceCodeVerifier: verifier,
    });
    const token = tokens.claims()!;
    const { groupsClaim } = this.settings;
    // Some providers put only the subject into the ID token.
    const isWhole =
      (token[groupsClaim] && token.preferred_username) || !server.serverMetadata().userinfo_endpoint;
    const claims = isWhole
      ? token
      : { ...(await oidc.fetchUserInfo(server, tokens.access_token, token.sub)), ...token };
    const [name = token.sub] = [claims.preferred_username, claims.email].filter(isText);
    return {
      subject: `${token.iss} ${token.sub}`,
      name,
      groups: [claims[groupsClaim]].flat().filter(isText),
    };
  }

  private discover(): Promise<oidc.Configuration> {
    const { issuer, clientId, clientSecret } = this.settings;
    const url = new URL(issuer);
    // The settings allow plain HTTP on loopback only.
    // oxlint-disable-next-line typescript/no-deprecated
    const execute = url.protocol === 'http:' ? [oidc.allowInsecureRequests] : [];
    const authentication = clientSecret ? oidc.ClientSecretBasic(clientSecret) : oidc.None();
    return oidc.discovery(url, clientId, undefined, authentication, { execute, timeout: TIMEOUT_S });
  }
}

const isText = (value: unknown): value is string => typeof value === 'string' && value !== '';
