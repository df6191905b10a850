import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** A webhook's receiver on loopback. It answers with the next of `statuses`, and then with 200. */
export async function startReceiver() {
  const requests: {
    path: string;
    headers: Record<string, string>;
    text: string;
    body: Record<string, never>;
  }[] = [];
  const statuses: number[] = [];
  const server = createServer((request, response) => {
    void text(request).then((text) => {
      requests.push({ path: request.url!, headers: request.headers as never, text, body: JSON.parse(text) });
      response.writeHead(statuses.shift() ?? 200, { location: '/elsewhere' }).end('a private reply');
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/hooks/hunter2`;
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url, requests, statuses, stop };
}
