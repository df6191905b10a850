import type { Refusal } from '@berth/model';
import type { Progress } from '@berth/planning';
import type { JobName } from './jobs';
import type { Json } from './sliced-json';

/** What a job is told of its cluster, besides the contents. */
export interface Heading {
  name: string;
  revision: number;
  connected: boolean;
}

export interface ToWorker {
  job: JobName;
  input: unknown;
  heading: Heading;
  /** Slices of the JSON of a `Patch`, unless the worker has this very cluster under its name. */
  patch: string[] | undefined;
  /** The names of the clusters to keep. */
  residents: string[];
}

export interface Answered {
  json: Json<unknown>;
  /** The `Patch` to the state that the job ended in, which the worker now has in place of its start. */
  end: Json<unknown> | undefined;
  /** When a date rule or a timeout next changes where the cluster stands, in milliseconds. */
  changesAt: number;
}

export type FromWorker =
  | { progress: Progress }
  | Answered
  // An error loses its class and fields between threads, so a refusal travels as data.
  | { refusal: ConstructorParameters<typeof Refusal> }
  | { fault: unknown };
