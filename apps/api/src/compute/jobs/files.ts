import { simulate, type Simulation } from '@berth/engine';
import {
  exportFiles,
  importFiles,
  crmScript,
  inputsOf,
  pcsScript,
  readSchedulerInputs,
  type PreviewedStep,
  reimportFiles,
  schedulerInputText,
  type GivenFiles,
  type ReimportOptions,
} from '@berth/formats';
import {
  Refusal,
  type Export,
  type ExportRequest,
  type Finding,
  type Move,
  type PacemakerCluster,
  type PcsScript,
  type SchedulerInputRequest,
  type Step,
  type Timeline,
  type TimelineRequest,
} from '@berth/model';
import { readNodeGroups, timelineOf, type NodeGroups } from '@berth/planning';
import { observedMoves } from './observed-moves';
import { afterDraft, type Start } from './start';

// Jobs that read or write files.

interface Imported {
  end: Simulation;
  findings: Finding[];
}

export function importCluster({ now }: Start, files: GivenFiles): Imported {
  const { cluster, findings } = importFiles(files);
  return { findings, end: simulate(cluster, now) };
}

export function reimportCluster(
  { simulation, now }: Start,
  { files, ...options }: { files: GivenFiles } & ReimportOptions,
): Imported & { moves: Move[] } {
  const { cluster, findings } = reimportFiles(simulation.cluster, files, options);
  const end = simulate(cluster, now);
  return { findings, end, moves: observedMoves(simulation, end) };
}

export function timeline(_: Start, { files }: TimelineRequest): Timeline {
  const { inputs, findings } = readSchedulerInputs(inputsOf(files));
  return { ...timelineOf(inputs), findings };
}

export function schedulerInput(_: Start, { files, file }: SchedulerInputRequest): { cib: string } {
  return { cib: schedulerInputText(inputsOf(files), file) };
}

export function exportCluster(
  start: Start,
  { steps, release, withSecrets }: ExportRequest & { withSecrets: boolean },
): Export {
  const end = afterDraft(start, { steps });
  return exportFiles(end.cluster, { release, withSecrets, droppedRules: end.standing().droppedRules });
}

export const pcs = (start: Start, steps: Step[]): PcsScript => pcsScript(previewed(start, steps));

export const crm = (start: Start, steps: Step[]): PcsScript => crmScript(previewed(start, steps));

function previewed({ simulation, now }: Start, steps: Step[]): PreviewedStep[] {
  let current = simulation;
  return steps.map(({ changes }) => {
    const before = pacemakerOf(current);
    current = current.step(changes, { now }).next;
    return { before, after: pacemakerOf(current), changes };
  });
}

function pacemakerOf({ cluster }: Simulation): PacemakerCluster {
  if (cluster.manager !== 'pacemaker')
    throw new Refusal('wrong-manager', 'pcs and crm are for Pacemaker clusters only.');
  return cluster;
}

export function nodeGroups({ simulation }: Start, manifest: string): NodeGroups {
  return readNodeGroups(manifest, simulation.cluster);
}
