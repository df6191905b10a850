import { BasicScheduler } from './basic';
import { DynamicScheduler } from './dynamic';
import type { SchedulerView, Scheduler } from './scheduler';
import { StaticScheduler } from './static';

const SCHEDULERS = { basic: BasicScheduler, static: StaticScheduler, dynamic: DynamicScheduler };

export function createScheduler(view: SchedulerView): Scheduler {
  return new SCHEDULERS[view.cluster.options.scheduler](view);
}
