import { isMisreading, listOfFiles } from '@berth/formats';
import { countOf, listOf, type Finding } from '@berth/model';
import { EXIT } from '../exit-codes';
import { exitWith, findingLine } from '../findings';
import { hasFinding, loadCluster, type Loaded } from '../load';
import type { SharedOptions } from '../shared-options';
import { print, printJson } from '../terminal';
import { conflictLine, labeller, troubleLine } from '../wording';

export interface CheckOptions extends SharedOptions {
  survive?: number;
  guestsRunAnywhere?: boolean;
  strict?: boolean;
}

export function checkCommand(paths: string[], options: CheckOptions): Promise<void> {
  return exitWith(() => run(paths, options), options.json);
}

async function run(paths: string[], options: CheckOptions): Promise<number> {
  const { now = new Date(), survive, guestsRunAnywhere, strict, json } = options;
  const loaded = await loadCluster(paths, now);
  const findings = [
    ...loaded.findings.map((finding): Finding =>
      isMisreading(finding) ? { ...finding, severity: 'error' } : finding,
    ),
    ...behaviourFindings(loaded, now),
    ...(survive
      ? (await import('./failures')).failureFindings(loaded, { failures: survive, guestsRunAnywhere, now })
      : []),
  ];
  const count = (severity: Finding['severity']): number =>
    findings.filter((finding) => finding.severity === severity).length;
  const passed = count('error') === 0 && !(strict && count('warning') > 0);

  const { manager, nodes, resources, rules } = loaded.simulation.cluster;
  if (json) {
    printJson({ passed, manager, files: loaded.files, findings });
  } else {
    const contents = [
      countOf(nodes.length, 'node'),
      countOf(resources.length, 'resource'),
      countOf(rules.length, 'rule'),
    ];
    print([
      ...findings.map(findingLine),
      `Read ${listOf(contents)} from ${listOfFiles(loaded.files)}.`,
      `${passed ? 'Passed' : 'Failed'}: ${countOf(count('error'), 'error')}, ${countOf(count('warning'), 'warning')}.`,
    ]);
  }
  return passed ? EXIT.ok : EXIT.problems;
}

/** What the manager would make of the cluster as it stands. */
function behaviourFindings(loaded: Loaded, now: Date): Finding[] {
  const { quorate, settles, moves, conflicts, troubles, hazards, unsupported } = loaded.simulation.step([], {
    now,
  }).outcome;
  const label = labeller(loaded.simulation.cluster);
  const moving = listOf([...new Set(moves.map(({ resource }) => label(resource)))]);
  const findings: Finding[] = [];
  const add = (severity: Finding['severity'], code: string, message: string): number =>
    findings.push({ severity, code, message });

  for (const conflict of conflicts) {
    if (conflict.code === 'more-members-than-nodes' && hasFinding(loaded, 'assumed-nodes')) {
      add(
        'warning',
        'dropped-rule',
        `Unless the cluster has more nodes than the files name: ${conflictLine(conflict)}`,
      );
    } else add('error', 'dropped-rule', conflictLine(conflict));
  }
  if (!settles)
    add('error', 'does-not-settle', `The manager would never stop moving resources. It moves ${moving}.`);
  else if (moves.length > 0 && !hasFinding(loaded, 'assumed-placement'))
    add('info', 'pending-moves', `The manager would move ${moving}.`);
  for (const { code, message } of hazards) add('warning', code, message);
  if (!quorate) add('warning', 'no-quorum', 'The cluster has no quorum.');
  else for (const trouble of troubles) add('warning', trouble.kind, troubleLine(trouble, label));
  for (const { code, message } of unsupported)
    if (!hasFinding(loaded, code)) add('warning', 'unsupported', message);
  return findings;
}
