import type { MessagePort } from 'node:worker_threads';
import { Refusal } from '@berth/model';

export interface Assignment<Input> {
  input: Input;
  progressPort?: MessagePort;
}

/** An error loses its class and fields between threads, so a refusal travels as data. */
export type Verdict<Output> = { output: Output } | { refusal: ConstructorParameters<typeof Refusal> };

export interface WorkerTask<Input, Output, Progress> {
  (assignment: Assignment<Input>): Promise<Verdict<Output>>;
  /** Never set. It carries the types to `WorkerPool.run`. */
  types?: { input: Input; output: Output; progress: Progress };
}

/** Makes a function the default export of a `*.worker.ts` file. Its input, output and progress are plain data. */
export function workerTask<Input, Output, Progress = never>(
  work: (input: Input, report: (progress: Progress) => void) => Output | Promise<Output>,
): WorkerTask<Input, Output, Progress> {
  return async ({ input, progressPort }) => {
    try {
      return { output: await work(input, (progress) => progressPort?.postMessage(progress)) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { refusal: [error.code, error.message, error.details, error.kind] };
    }
  };
}
