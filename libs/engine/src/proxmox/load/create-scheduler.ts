import { BasicScheduler } from './basic';
import { DynamicScheduler } from './dynamic';
import type { Scene, Scheduler } from './scheduler';
import { StaticScheduler } from './static';

const SCHEDULERS = { basic: BasicScheduler, static: StaticScheduler, dynamic: DynamicScheduler };

export function createScheduler(scene: Scene): Scheduler {
  return new SCHEDULERS[scene.cluster.options.scheduler](scene);
}
