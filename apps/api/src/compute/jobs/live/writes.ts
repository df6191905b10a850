import type { Simulation } from '@berth/engine';
import { diffClusters, keyOf, listOf, Refusal } from '@berth/model';
import type { Change, PreviewRequest, ProxmoxCluster, ProxmoxRule, Step, StepResult } from '@berth/model';
import { notesOn, objectToPlans, planStep, scriptOfDraft, type Plan, type Target } from '@berth/proxmox';
import { withLastKnown, withOwnSettings, withUseOf } from '@berth/proxmox';
import { isEqual } from 'es-toolkit';
import type { Commands } from '../../../connections/connection.schemas';
import { write } from '../changes';
import type { Start } from '../start';
import { forecastOf, judge, type Forecast, type Judgement } from './judge';
import { proxmoxOf, simulateNow } from './states';

/** Each change takes a read and a write on the cluster. */
const MOST_CHANGES = 1000;

interface PlannedSteps {
  /** These two have an item for each step. */
  results: StepResult[];
  plans: Plan[];
  forecast: Forecast;
  editsOwnSettings: boolean;
  end: Simulation;
}

interface LiveWrite {
  request: PreviewRequest;
  target: Target;
  /** Of the preview, where the cluster has been read again since. */
  previewed?: StepResult[];
}

export function planLiveWrite(start: Start, { request, target, previewed }: LiveWrite): PlannedSteps {
  const { steps: results, end } = write(start, request);
  // Load and other guests change all the time, and count as drift only where they change the result.
  if (previewed && !isEqual(routesOf(previewed), routesOf(results)))
    throw drift('the load has changed, and with it the moves', { steps: results });
  const before = proxmoxOf(start.simulation);
  const plans = planDraft(start, request.steps);
  const objection = objectToPlans(plans, target, before);
  if (objection) throw new Refusal(objection.code, objection.message, { steps: results });
  const editsOwnSettings = !isEqual(withOwnSettings(before, proxmoxOf(end)), before);
  return { results, plans, forecast: forecastOf(start.simulation, end), editsOwnSettings, end };
}

export function commands(
  start: Start,
  { steps, target }: { steps: Step[]; target: Target | null },
): Commands {
  const cluster = proxmoxOf(start.simulation);
  const plans = planDraft(start, steps);
  const script = scriptOfDraft(plans);
  return {
    scripts: script ? [script] : [],
    notes: notesOn(plans, target, cluster),
    objection: target ? objectToPlans(plans, target, cluster) : undefined,
  };
}

/** The live cluster, unless anything that HA manages differs from the stored one. */
export function withoutDrift({ simulation }: Start, read: ProxmoxCluster): { end: Simulation } {
  const known = proxmoxOf(simulation);
  const live = withLastKnown(read, known);
  const diff = diffClusters(known, withUseOf(live, known));
  const edits = [...diff.nodes, ...diff.resources, ...diff.rules, ...diff.groups];
  const names = [
    ...(diff.options ? ['the options'] : []),
    ...edits.map(({ before, after }) => keyOf((before ?? after)!)),
  ];
  if (names.length > 0) throw drift(`${listOf(names)} changed on the cluster`, { diff });
  return { end: simulateNow(live) };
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

function planDraft({ simulation, now }: Start, steps: readonly Step[]): Plan[] {
  if (steps.flatMap(({ changes }) => changes).length > MOST_CHANGES)
    throw new Refusal('past-limit', `At most ${MOST_CHANGES} changes go to a live cluster at a time.`);
  let state = simulation;
  return steps.map(({ changes }) => {
    const before = proxmoxOf(state);
    state = state.step(changes, { now }).next;
    const after = proxmoxOf(state);
    // The manager checks rules against the nodes alone.
    const check = (rules: ProxmoxRule[]): string[] =>
      simulateNow({ ...after, resources: [], guests: [], rules }).standing().droppedRules;
    return planStep({ before, changes, after }, check);
  });
}

function routesOf(steps: readonly StepResult[]): unknown {
  return steps.map(({ moves }) => moves.map(({ resource, to }) => [resource, to]));
}

function drift(cause: string, details: Record<string, unknown>): Refusal {
  const message = `Nothing was sent: since the preview, ${cause}. Check the new preview.`;
  return new Refusal('drift', message, details, 'conflict');
}
