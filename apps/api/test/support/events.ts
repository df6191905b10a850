import { get } from 'node:http';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Client } from './client';

/** Collects the event stream's messages as they arrive. */
export async function followEvents({ url, headers }: Client) {
  const [response] = await once(get(`${url}/api/v1/events`, { headers }), 'response');
  const events: { cluster: string; revision: number | null }[] = [];
  const lines = createInterface({ input: response }).on('error', () => {});
  lines.on('line', (line) => line.startsWith('data: ') && events.push(JSON.parse(line.slice(6))));
  const ended = new Promise((resolve) => response.once('close', resolve));
  return { events, ended, close: () => response.destroy() };
}
