import { simulate, type Simulation } from '@berth/engine';
import { importInputs } from '@berth/formats';
import type { Finding } from '@berth/model';
import { readInputs } from './files';

export interface Loaded {
  simulation: Simulation;
  findings: Finding[];
  /** The files that were read. */
  files: string[];
}

export async function loadCluster(paths: string[], now: Date): Promise<Loaded> {
  const { cluster, findings, files } = importInputs(await readInputs(paths));
  // The commands name the files in their own way.
  const rest = findings.filter(({ code }) => code !== 'files-read');
  return { simulation: simulate(cluster, now), findings: rest, files };
}

/** Whether the files left out nodes, guests or places, so that Berth had to assume them. */
export function restsOnAssumptions({ findings }: Loaded): boolean {
  return findings.some(({ code }) => code.startsWith('assumed-'));
}

export function hasFinding({ findings }: Loaded, code: string): boolean {
  return findings.some((finding) => finding.code === code);
}
