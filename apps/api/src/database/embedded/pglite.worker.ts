import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { openDurablePglite } from './durable-pglite';

const SYNC = Uint8Array.of(0x53, 0, 0, 0, 4);

// PGlite would spin for ever once it cannot write its log. A new worker recovers as after a crash.
const database = await openDurablePglite(workerData as string, () => process.exit(1));
let client: MessagePort | undefined;
let queue = Promise.resolve();

function inOrder(work: () => Promise<void>): void {
  queue = queue.then(work);
}

/** PGlite has one session. Each new client takes it over, rid of whatever the last one left open. */
function accept(port: MessagePort): void {
  inOrder(async () => {
    client?.close();
    client = port;
    await database.execProtocolRaw(SYNC);
    await database.exec('ROLLBACK');
    await database.exec('DISCARD ALL');
  });
  port.on('message', (request: Uint8Array) =>
    inOrder(async () => {
      if (port !== client) return;
      const reply = new Uint8Array(await database.execProtocolRaw(request, { syncToFs: false }));
      if (reply.length > 0) port.postMessage(reply, [reply.buffer]);
    }),
  );
}

async function close(): Promise<void> {
  await database.close();
  process.exit();
}

parentPort?.on('message', (message: MessagePort | 'close') =>
  message === 'close' ? inOrder(close) : accept(message),
);
parentPort?.postMessage('ready');
