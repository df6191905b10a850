import * as changes from './changes';
import * as files from './files';
import { groupsMigration } from './groups-migration';
import * as live from './live';
import * as planning from './planning';
import * as views from './views';

/**
 * Every job. Each takes a `Start` and plain data, and gives an object that JSON can hold, or its `Json`. An object may have an `end`:
 * the simulation that the job leads to, which the worker keeps and the caller gets as a cluster.
 */
export const JOBS = { ...views, ...changes, groupsMigration, ...files, ...planning, ...live };

export type JobName = keyof typeof JOBS;
