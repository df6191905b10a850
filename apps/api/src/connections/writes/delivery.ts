import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal, type ProxmoxCluster } from '@berth/model';
import { LiveFailure, type Courier } from '@berth/proxmox';
import type { Compute } from '../../compute';
import type { Judgement } from '../../compute/jobs/live/judge';
import { Problem } from '../../http';
import type { Job } from './job';

const POLL_MS = 1000;
/** Clients give up on a request after five minutes. */
const LONGEST_WAIT_MS = 240_000;

export interface Stop {
  code: string;
  message: string;
}

/**
 * Sends a job step by step. Each step was previewed from the state that the one before settles in,
 * so it waits until the cluster reports that state. Gives the reason if it stops short.
 */
export async function deliver(
  { start, steps, plans }: Job,
  courier: Courier,
  compute: Compute,
  look: () => Promise<ProxmoxCluster>,
): Promise<Stop | undefined> {
  const deadline = Date.now() + LONGEST_WAIT_MS;
  const last = plans.findLastIndex(({ calls }) => calls.length > 0);
  let before = start;
  try {
    for (const [index, { calls }] of plans.entries()) {
      for (const call of calls) await courier.send(call);
      if (index === last) break;
      const { forecast, end } = await compute.run('forecastStep', before, steps[index]!.changes);
      const cause = await unsettled(deadline, async (ageMs) =>
        compute.run('judgeRead', start, { read: await look(), forecast, ageMs }),
      );
      if (cause) return { code: 'unsettled', message: `After step ${index + 1}, ${cause}.` };
      before = { ...start, cluster: end };
    }
    return undefined;
  } catch (error) {
    if (error instanceof LiveFailure || error instanceof Problem || error instanceof Refusal) return error;
    throw error;
  }
}

async function unsettled(
  deadline: number,
  judge: (ageMs: number) => Promise<Judgement>,
): Promise<string | undefined> {
  const sentAt = Date.now();
  for (;;) {
    const { verdict } = await judge(Date.now() - sentAt);
    if (verdict === 'held') return undefined;
    if (verdict !== 'pending') return 'the cluster did not do what the preview said';
    if (Date.now() > deadline) return 'resources were still moving after four minutes';
    await sleep(POLL_MS);
  }
}
