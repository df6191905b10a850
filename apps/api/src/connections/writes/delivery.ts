import { setTimeout as sleep } from 'node:timers/promises';
import type { Simulation } from '@berth/engine';
import { Refusal } from '@berth/model';
import { LiveFailure, type Courier } from '@berth/proxmox';
import { Problem } from '../../http';
import { forecastOf, judge, type Forecast } from '../predictions/judge';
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
  look: () => Promise<Simulation>,
): Promise<Stop | undefined> {
  const deadline = Date.now() + LONGEST_WAIT_MS;
  const last = plans.findLastIndex(({ calls }) => calls.length > 0);
  let before = start;
  try {
    for (const [index, { calls }] of plans.entries()) {
      for (const call of calls) await courier.send(call);
      if (index === last) break;
      const after = before.step(steps[index]!.changes, { now: new Date() }).next;
      const cause = await unsettled(forecastOf(before, after), look, deadline);
      if (cause) return { code: 'unsettled', message: `After step ${index + 1}, ${cause}.` };
      before = after;
    }
    return undefined;
  } catch (error) {
    if (error instanceof LiveFailure || error instanceof Problem || error instanceof Refusal) return error;
    throw error;
  }
}

async function unsettled(
  forecast: Forecast,
  look: () => Promise<Simulation>,
  deadline: number,
): Promise<string | undefined> {
  const sentAt = Date.now();
  for (;;) {
    const { verdict } = judge(forecast, await look(), Date.now() - sentAt);
    if (verdict === 'held') return undefined;
    if (verdict !== 'pending') return 'the cluster did not do what the preview said';
    if (Date.now() > deadline) return 'resources were still moving after four minutes';
    await sleep(POLL_MS);
  }
}
