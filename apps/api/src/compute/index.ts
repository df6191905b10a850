export { Compute, noCluster, type AnswerOf, type InputOf } from './compute';
export type { Caller, Subject } from './compute-thread';
export { parseInSlices, slicesOf, type Json } from './sliced-json';
export type { Limits } from './thread-pool';
export type { JobName } from './jobs';
