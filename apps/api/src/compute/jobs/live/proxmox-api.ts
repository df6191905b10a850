import type { Simulation } from '@berth/engine';
import { Refusal, type Move } from '@berth/model';
import { serveRequest, WireError, type ServedRequest, type Spellings, type Write } from '@berth/proxmox';
import type { Start } from '../start';
import { proxmoxOf } from './states';

interface Served {
  data?: unknown;
  error?: Pick<WireError, 'status' | 'message' | 'errors'>;
  write?: Write & { moves: Move[] };
  end?: Simulation;
}

/** A request to /api2/json. It takes whatever Proxmox would, so `objectToWrite` has no say. */
export function serveProxmoxApi(
  { name, simulation, now }: Start,
  { request, spellings }: { request: ServedRequest; spellings: Spellings },
): Served {
  const { quorate, conflicts } = simulation.standing();
  const state = { name, cluster: proxmoxOf(simulation), quorate, conflicts, spellings };
  const saved: Served = {};
  const save = (write: Write): typeof conflicts => {
    const { outcome, next } = simulation.step(write.changes, { now });
    if (!outcome.settles)
      throw new Refusal('does-not-settle', 'The manager would keep moving resources for ever.');
    [saved.write, saved.end] = [{ ...write, moves: outcome.moves }, next];
    return outcome.conflicts;
  };
  try {
    const timestamp = Math.floor(now.getTime() / 1000);
    const data = serveRequest({ ...state, timestamp, save, motion: (id) => simulation.motion(id) }, request);
    return { data, ...saved };
  } catch (error) {
    if (!(error instanceof WireError)) throw error;
    return { error: { status: error.status, message: error.message, errors: error.errors } };
  }
}
