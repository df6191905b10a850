import type { Simulation } from '@berth/engine';
import { Refusal, type Move, type ProxmoxCluster } from '@berth/model';
import { isUseWorthStoring, LiveFailure, parseSnapshot, withFetchedFacts } from '@berth/proxmox';
import { withConfigurationOf, withLastKnown, withOwnSettings, withUseOf } from '@berth/proxmox';
import type { FactLog, FactReplies, ParsedSnapshot, RawSnapshot } from '@berth/proxmox';
import { isEqual } from 'es-toolkit';
import { observedMoves } from '../observed-moves';
import type { Start } from '../start';
import { observe, type Observation, type Watch } from './observe';
import { proxmoxOf, simulateNow } from './states';

// Jobs for a connected cluster. `read` is always the live cluster as it was just read.

export function parseReplies(_: Start, answers: RawSnapshot): ParsedSnapshot {
  try {
    return parseSnapshot(answers);
  } catch (error) {
    // Only a refusal keeps its class between threads.
    throw error instanceof LiveFailure ? new Refusal(error.code, error.message) : error;
  }
}

interface Observed {
  /** Absent if there is no news. */
  end?: Simulation;
  moves: Move[];
  observation: Observation;
}

export function sync(
  { simulation }: Start,
  { read, watch }: { read: ProxmoxCluster; watch: Watch },
): Observed {
  const known = proxmoxOf(simulation);
  const live = withLastKnown(read, known);
  return observed(simulation, isUseWorthStoring(live, known) ? live : withUseOf(live, known), watch);
}

export function addFacts(
  { simulation }: Start,
  batch: { log: FactLog; fetched: FactReplies[] },
): { end?: Simulation; log: FactLog } {
  const { cluster, log } = withFetchedFacts(proxmoxOf(simulation), batch.log, batch.fetched);
  return { log, ...(!isEqual(cluster, simulation.cluster) && { end: simulateNow(cluster) }) };
}

interface Written {
  /** Absent if the cluster could not be read, or nothing was sent. */
  read?: ProxmoxCluster;
  /** What the write was previewed to end in, if all of it was sent. It stands in for a read that failed. */
  configuration?: ProxmoxCluster;
  /** The same, if the write edited what only Berth is told. */
  ownSettings?: ProxmoxCluster;
  watch: Watch;
}

export function afterLiveWrite(
  { simulation }: Start,
  { read, configuration, ownSettings, watch }: Written,
): Observed {
  const known = proxmoxOf(simulation);
  const assumed = configuration ? withConfigurationOf(known, configuration) : known;
  const live = read ? withUseOf(withLastKnown(read, known), known) : assumed;
  return observed(simulation, ownSettings ? withOwnSettings(live, ownSettings) : live, watch);
}

function observed(known: Simulation, after: ProxmoxCluster, watch: Watch): Observed {
  if (isEqual(after, known.cluster)) return { moves: [], observation: observe(known, known, watch) };
  const end = simulateNow(after);
  return { end, moves: observedMoves(known, end), observation: observe(known, end, watch) };
}
