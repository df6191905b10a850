import { Refusal } from '@berth/model';

const DEFAULT_URL = 'http://127.0.0.1:8480';

/**
 * Calls a route of one cluster. The address comes from the environment alone, and no redirect is followed, so that
 * neither a plan's file nor a proxy can send the token elsewhere.
 */
export async function callCluster<Answer>(cluster: string, route: string, body?: object): Promise<Answer> {
  const address = (process.env.BERTH_URL || DEFAULT_URL).replace(/\/+$/, '');
  const token = process.env.BERTH_TOKEN?.trim() ?? '';
  if (!/^[!-~]+$/.test(token))
    throw new Refusal('no-token', 'Set BERTH_TOKEN to a token from the Tokens page.');
  if (!/^https?:\/\/[^@]+$/.test(address))
    throw new Refusal('invalid-url', `Write BERTH_URL as ${DEFAULT_URL}, without a user or password.`);

  let response: Response;
  let text: string;
  try {
    response = await fetch(
      `${address}/api/v1/clusters/${encodeURIComponent(cluster)}${route && `/${route}`}`,
      {
        method: body ? 'POST' : 'GET',
        headers: { authorization: `Bearer ${token}`, ...(body && { 'content-type': 'application/json' }) },
        body: body ? JSON.stringify(body) : null,
        redirect: 'manual',
      },
    );
    text = await response.text();
  } catch (error) {
    const { message } = ((error as Error).cause ?? error) as Error;
    throw new Refusal('unreachable', `No answer from Berth at ${address}: ${message}.`);
  }
  if (!response.headers.get('content-type')?.includes('json'))
    throw new Refusal('not-berth', `${address} does not answer as Berth does (status ${response.status}).`);
  if (response.ok) return JSON.parse(text) as Answer;
  const { code = 'failed', detail = `Berth answered ${response.status}.` } = JSON.parse(text) as Record<
    string,
    string
  >;
  throw new Refusal(code, detail, {}, response.status === 409 ? 'conflict' : 'invalid');
}
