import { Duplex } from 'node:stream';
import type { MessagePort } from 'node:worker_threads';

const TERMINATE = 0x58;

/** What `pg` takes for a TCP socket, carried over a message port. */
export class PortSocket extends Duplex {
  /** `causeOfEnd` tells why the other side has closed, if that is known. */
  constructor(
    private readonly port: MessagePort,
    causeOfEnd: () => Error | undefined,
  ) {
    super();
    port.on('message', (reply: Uint8Array) => this.push(reply));
    port.on('close', () => this.destroy(causeOfEnd()));
  }

  connect(): void {
    process.nextTick(() => this.emit('connect'));
  }

  setNoDelay(): void {}

  setKeepAlive(): void {}

  ref(): void {}

  unref(): void {}

  override _read(): void {}

  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    // Terminate would end the one session that every later client needs.
    const messages = writes.map(({ chunk }) => chunk).filter((chunk) => chunk[0] !== TERMINATE);
    const request = new Uint8Array(Buffer.concat(messages));
    if (request.length > 0) this.port.postMessage(request, [request.buffer]);
    done();
  }

  override _final(done: () => void): void {
    this.port.close();
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.port.close();
    done(error);
  }
}
