import type { Simulation } from '@berth/engine';
import { Refusal } from '@berth/model';
import type { Change, Move, PreviewRequest, ProxmoxCluster, Step, StepResult } from '@berth/model';
import { contentsOf, isUseWorthStoring, LiveFailure } from '@berth/proxmox';
import {
  withLastKnown,
  withOwnSettings,
  withUseOf,
  type Answers,
  type Contents,
  type Plan,
} from '@berth/proxmox';
import { isEqual } from 'es-toolkit';
import type { Commands } from '../../../connections/connection.schemas';
import { write } from '../changes';
import { observedMoves } from '../observed-moves';
import type { Start } from '../start';
import { commandsOf, objectToPlans, planDraft, type Target } from './draft-plan';
import { refuseDrift } from './drift';
import { forecastOf, judge, type Forecast, type Judgement } from './judge';
import { observe, type Observation, type Watch } from './observe';
import { proxmoxOf, simulateNow } from './states';

// Jobs for a connected cluster. `read` is always the live cluster as it was just read.

export function parseReplies(_: Start, answers: Answers): Contents {
  try {
    return contentsOf(answers);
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

interface Written {
  read?: ProxmoxCluster;
  /** The cluster to take what only Berth is told from, if the write edited that. */
  ownSettings?: ProxmoxCluster;
  watch: Watch;
}

export function afterLiveWrite({ simulation }: Start, { read, ownSettings, watch }: Written): Observed {
  const known = proxmoxOf(simulation);
  const live = read ? withUseOf(withLastKnown(read, known), known) : known;
  return observed(simulation, ownSettings ? withOwnSettings(live, ownSettings) : live, watch);
}

function observed(known: Simulation, after: ProxmoxCluster, watch: Watch): Observed {
  if (isEqual(after, known.cluster)) return { moves: [], observation: observe(known, known, watch) };
  const end = simulateNow(after);
  return { end, moves: observedMoves(known, end), observation: observe(known, end, watch) };
}

/** The live cluster, unless anything that HA manages differs from the stored one. */
export function withoutDrift({ simulation }: Start, read: ProxmoxCluster): { end: Simulation } {
  const end = simulateNow(withLastKnown(read, proxmoxOf(simulation)));
  refuseDrift(simulation, end);
  return { end };
}

interface Planned extends Pick<Written, 'ownSettings'> {
  /** These two have an item for each step. */
  results: StepResult[];
  plans: Plan[];
  forecast: Forecast;
}

export function planLiveWrite(
  start: Start,
  { request, target }: { request: PreviewRequest; target: Target },
): Planned {
  const { steps: results, end } = write(start, request);
  const [before, after] = [proxmoxOf(start.simulation), proxmoxOf(end)];
  const plans = planDraft(start.simulation, request.steps);
  const objection = objectToPlans(plans, target, before);
  if (objection) throw new Refusal(objection.code, objection.message, { steps: results });
  const ownSettings = isEqual(withOwnSettings(before, after), before) ? undefined : after;
  return { results, plans, forecast: forecastOf(start.simulation, end), ownSettings };
}

export function commands(
  { simulation }: Start,
  { steps, target }: { steps: Step[]; target: Target | null },
): Commands {
  const cluster = proxmoxOf(simulation);
  return commandsOf(planDraft(simulation, steps), target, cluster);
}

export function forecastStep(
  { simulation, now }: Start,
  changes: Change[],
): { forecast: Forecast; end: Simulation } {
  const end = simulation.step(changes, { now }).next;
  return { forecast: forecastOf(simulation, end), end };
}

export function judgeRead(
  { simulation }: Start,
  { read, forecast, ageMs }: { read: ProxmoxCluster; forecast: Forecast; ageMs: number },
): Judgement {
  return judge(forecast, simulateNow(withLastKnown(read, proxmoxOf(simulation))), ageMs);
}
