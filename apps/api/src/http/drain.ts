import type { Server } from 'node:http';

const GRACE_MS = 20_000;

/** Gives the function that drops every connection once the requests under way are answered, or time is up. */
export function prepareDrain(server: Server): () => void {
  let underWay = 0;
  let draining = false;
  const dropIfDone = (): void => {
    if (draining && underWay === 0) server.closeAllConnections();
  };
  server.on('request', (_, response) => {
    underWay++;
    response.once('close', () => {
      underWay--;
      dropIfDone();
    });
  });
  server.on('connection', (socket) => draining && socket.destroy());
  return () => {
    draining = true;
    dropIfDone();
    setTimeout(() => server.closeAllConnections(), GRACE_MS).unref();
  };
}
