import { setTimeout as sleep } from 'node:timers/promises';
import type { Simulation } from '@berth/engine';
import { LiveFailure, type Courier } from '@berth/proxmox';
import { Problem } from '../../http';
import { forecastOf, judge } from '../predictions/judge';
import type { PlannedStep } from './draft-plan';

const POLL_MS = 1000;
/** Clients give up on a request after five minutes. */
const LONGEST_WAIT_MS = 240_000;

export interface Stop {
  code: string;
  message: string;
}

/**
 * Sends a plan step by step. Each step was previewed from the state that the one before settles in,
 * so it waits until the cluster reports that state. Gives the reason if it stops short.
 */
export async function deliver(
  plan: readonly PlannedStep[],
  courier: Courier,
  look: () => Promise<Simulation>,
): Promise<Stop | undefined> {
  const deadline = Date.now() + LONGEST_WAIT_MS;
  const last = plan.findLastIndex(({ calls }) => calls.length > 0);
  try {
    for (const [index, step] of plan.slice(0, last + 1).entries()) {
      for (const call of step.calls) await courier.send(call);
      const cause = index < last && (await unsettled(step, look, deadline));
      if (cause) return { code: 'unsettled', message: `After step ${index + 1}, ${cause}.` };
    }
    return undefined;
  } catch (error) {
    if (error instanceof LiveFailure || error instanceof Problem) return error;
    throw error;
  }
}

async function unsettled(
  { before, after }: PlannedStep,
  look: () => Promise<Simulation>,
  deadline: number,
): Promise<string | undefined> {
  const [forecast, sentAt] = [forecastOf(before, after), Date.now()];
  for (;;) {
    const { verdict } = judge(forecast, await look(), Date.now() - sentAt);
    if (verdict === 'held') return undefined;
    if (verdict !== 'pending') return 'the cluster did not do what the preview said';
    if (Date.now() > deadline) return 'resources were still moving after four minutes';
    await sleep(POLL_MS);
  }
}
