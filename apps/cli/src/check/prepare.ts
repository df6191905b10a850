import { simulate } from '@berth/engine';
import { acceptRisk, listOf, Refusal, type Change, type Finding } from '@berth/model';
import { readText } from '../files';
import { loadCluster, type Loaded } from '../load';

export interface Statements {
  guestsRunAnywhere?: boolean;
  /** A file of accepted risks. */
  accept?: string;
}

export interface Prepared extends Loaded {
  /** The changes that record what was stated. */
  statements: Change[];
}

/** The cluster in some files, with what the administrator states about it. */
export async function prepareCluster(paths: string[], statements: Statements, now: Date): Promise<Prepared> {
  const loaded = withNewGuests(await loadCluster(paths, now), now);
  const { simulation } = loaded;
  const accepted = statements.accept
    ? await readAccepted(statements.accept, loaded)
    : { changes: [], findings: [] };
  const changes: Change[] = [...accepted.changes];
  if (statements.guestsRunAnywhere && simulation.guests)
    changes.push({ op: 'set-options', options: { 'guests-run-anywhere': true } });
  return { ...loaded, findings: [...loaded.findings, ...accepted.findings], statements: changes };
}

/**
 * A guest that the snapshot lacks is about to be created, so its rules are checked as for a small guest that
 * runs anywhere. Without a snapshot, every guest's node is a guess and nothing is checked.
 */
function withNewGuests(loaded: Loaded, now: Date): Loaded {
  const { cluster } = loaded.simulation;
  const guesses = loaded.findings.filter(({ code }) => code.startsWith('assumed-'));
  if (!('guests' in cluster) || guesses.length !== 1 || guesses[0]!.code !== 'assumed-placement')
    return loaded;
  const added = cluster.resources.filter(({ assumed }) => assumed).map(({ id }) => id);
  if (added.length === cluster.resources.length && cluster.guests.length === 0) return loaded;

  const resources = cluster.resources.map(({ assumed, ...resource }) =>
    assumed
      ? { ...resource, runsOn: 'anywhere' as const, cpus: resource.cpus ?? 1, memory: resource.memory ?? 0 }
      : resource,
  );
  const note: Finding = {
    ...guesses[0]!,
    severity: 'info',
    code: 'new-guests',
    message: `The snapshot lacks ${listOf(added)}. Its rules are checked, but not its size or hardware.`,
  };
  return {
    ...loaded,
    simulation: simulate({ ...cluster, resources }, now),
    findings: loaded.findings.map((finding) => (finding === guesses[0] ? note : finding)),
  };
}

/** Each line is a resource and then the reason, or a comment after `#`. */
async function readAccepted(
  file: string,
  { simulation }: Loaded,
): Promise<{ changes: Change[]; findings: Finding[] }> {
  const resources = new Map(simulation.cluster.resources.map((resource) => [resource.id, resource]));
  const result = { changes: [] as Change[], findings: [] as Finding[] };
  for (const [index, text] of (await readText(file)).split('\n').entries()) {
    const [id, ...words] = text.trim().split(/\s+/) as [string, ...string[]];
    if (id === '' || id.startsWith('#')) continue;
    const place = { file, line: index + 1 };
    if (words.length === 0) {
      const message = `Give the reason after ${id}.`;
      throw new Refusal('no-reason', message, {
        findings: [{ ...place, severity: 'error', code: 'no-reason', message }],
      });
    }
    const resource = resources.get(id);
    if (resource) result.changes.push(acceptRisk(resource, words.join(' ')));
    else
      result.findings.push({
        ...place,
        severity: 'warning',
        code: 'unknown-risk',
        message: `The cluster has no resource ${id}.`,
      });
  }
  return result;
}
