import { Client, uniqueName, type Answer } from './client';

export const PASSWORD = 'correct horse battery staple';

/** A client that carries the cookie which an answer set. */
export const browserOf = (api: Client, answer: Answer) =>
  new Client(api.url, { cookie: answer.headers.getSetCookie()[0]?.split(';')[0] ?? '' });

export const signIn = (api: Client, name: string, password = PASSWORD, headers = {}) =>
  api.anonymous().post('//api/auth/session', { name, password }, headers);

export async function signedInUser(api: Client, role: string, clusters?: string[]) {
  const name = uniqueName(role);
  await api.post('/users', { name, role, clusters, password: PASSWORD });
  return { name, browser: browserOf(api, await signIn(api, name)) };
}

export async function issueToken(api: Client, role: string, clusters?: string[]) {
  const { name, secret } = (await api.post('/tokens', { name: uniqueName(role), role, clusters })).body;
  return { name, secret, client: api.withToken(secret) };
}

export const secretIn = (text: string) => /#([\w-]+)/.exec(text)?.[1];
