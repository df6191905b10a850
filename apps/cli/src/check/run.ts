import { isMisreading, listOfFiles } from '@berth/formats';
import { countOf, listOf, plainMarkdown, type Finding } from '@berth/model';
import { EXIT } from '../exit-codes';
import { exitWith, findingLine } from '../findings';
import { hasFinding, type Loaded } from '../load';
import type { SharedOptions } from '../shared-options';
import { print, printJson } from '../terminal';
import { conflictLine, labeller, troubleLine } from '../wording';
import { againstBaseline } from './baseline';
import { prepareCluster, type Statements } from './prepare';

export interface CheckOptions extends SharedOptions, Statements {
  survive?: number;
  baseline?: string[];
  strict?: boolean;
  markdown?: boolean;
}

export function checkCommand(paths: string[], options: CheckOptions): Promise<void> {
  return exitWith(() => run(paths, options), options.json);
}

async function run(paths: string[], options: CheckOptions): Promise<number> {
  const { now = new Date(), survive, strict, json, markdown } = options;
  const loaded = await prepareCluster(paths, options, now);
  const baseline = options.baseline && (await prepareCluster(options.baseline, options, now));
  const findings = [
    ...againstBaseline(presentFindings(loaded, now), baseline ? presentFindings(baseline, now) : []),
    ...(survive ? (await import('./failures')).failureFindings(loaded, baseline, survive, now) : []),
  ];
  const count = (severity: Finding['severity']): number =>
    findings.filter((finding) => finding.severity === severity).length;
  const passed = count('error') === 0 && !(strict && count('warning') > 0);

  const { manager, nodes, resources, rules } = loaded.simulation.cluster;
  const contents = [
    countOf(nodes.length, 'node'),
    countOf(resources.length, 'resource'),
    countOf(rules.length, 'rule'),
  ];
  const read = `Read ${listOf(contents)} from ${listOfFiles(loaded.files)}.`;
  const result = `${passed ? 'Passed' : 'Failed'}: ${countOf(count('error'), 'error')}, ${countOf(count('warning'), 'warning')}.`;
  if (json) printJson({ passed, manager, files: loaded.files, findings });
  else if (markdown)
    print(['## Berth check', '', `**${result}**`, ...markdownLists(findings), '', plainMarkdown(read)]);
  else print([...findings.map(findingLine), read, result]);
  return passed ? EXIT.ok : EXIT.problems;
}

const HEADINGS: Record<Finding['severity'], string> = { error: 'Errors', warning: 'Warnings', info: 'Notes' };

function markdownLists(findings: Finding[]): string[] {
  const item = ({ file, line, message }: Finding): string =>
    `- ${plainMarkdown(file === undefined ? message : `${message} (${file}${line === undefined ? '' : `, line ${line}`})`)}`;
  return Object.entries(HEADINGS).flatMap(([severity, heading]) => {
    const items = findings.filter((finding) => finding.severity === severity).map(item);
    return items.length > 0 ? ['', `### ${heading}`, '', ...items] : [];
  });
}

function presentFindings(loaded: Loaded, now: Date): Finding[] {
  return [
    ...loaded.findings.map((finding): Finding =>
      isMisreading(finding) ? { ...finding, severity: 'error' } : finding,
    ),
    ...behaviourFindings(loaded, now),
  ];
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
