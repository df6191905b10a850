import type { Simulation } from '@berth/engine';
import { listOf, plainMarkdown, type Cluster, type Step } from '@berth/model';
import { uniq } from 'es-toolkit';
import type { Context } from '../context';
import { proceduresFor } from './procedures';
import type { Concern, RollingUpdate, Task, Visit } from './schema';
import { StepLog, taskOf } from './tasks';

/** What a runbook was planned from. */
export interface RunbookSource {
  name: string;
  revision: number;
  /** The cluster without the draft. */
  stored: Simulation;
  draft?: Step[];
}

type Update = Omit<RollingUpdate, 'runbook' | 'steps' | 'instructions'>;

/** Turns a sentence into Markdown that shows it as it is. */
type Writer = (text: string) => string;

function withGuestNames(cluster: Cluster): Writer {
  const guests = 'guests' in cluster ? [...cluster.resources, ...cluster.guests] : [];
  const names = new Map(guests.map(({ id, name }) => [id, name]));
  return (text) =>
    plainMarkdown(
      text.replaceAll(/\b(?:vm|ct):\d+\b/g, (id) => (names.get(id) ? `${id} (${names.get(id)})` : id)),
    );
}

const CALLOUTS: Record<Concern['severity'], string | undefined> = {
  error: '**Do not go on unless you accept this.**',
  warning: '**Warning.**',
  info: undefined,
};

/** Every task comes from a previewed step, so the runbook can miss nothing that the preview shows. */
export function writeRunbook(
  start: Simulation,
  update: Update,
  source: RunbookSource | undefined,
  context: Context,
): string {
  const { visits, offline, unplanned, afterwards } = update;
  const write = withGuestNames(start.cluster);
  const every = (names: string[]): string => write(listOf(names, Infinity));
  const risky = visits.filter(({ concerns }) => concerns.some(({ severity }) => severity === 'error'));
  const doubts = (pick: (visit: Visit) => { message: string }[]): string[] =>
    uniq(visits.flatMap(pick).map(({ message }) => write(message)));
  const time = `${context.now.toISOString().slice(0, 16).replace('T', ' ')} UTC`;
  const closing = proceduresFor(start).gates(start.cluster);

  const paragraphs = [
    source ? `# Rolling update of ${plainMarkdown(source.name)}` : '# Rolling update',
    `Planned at ${time}${source ? `, from revision ${source.revision}` : ''}. Plan it again if the cluster has changed since.`,
    `Order: ${plainMarkdown(visits.map(({ node }) => node).join(', ')) || 'no node is up'}. Finish each step before you begin the next, and stop if a command fails or a check does not come true. Run the commands as root on a node that is not being updated, unless a step names one.`,
    offline.length > 0 && `Left out because offline: ${every(offline)}.`,
    unplanned.length > 0 && `**Not complete.** The time limit left out ${every(unplanned)}.`,
    risky.length > 0 &&
      `**Before you begin,** read what goes wrong with ${every(risky.map(({ node }) => node))}.`,
    ...doubts(({ unsupported }) => unsupported).map(
      (doubt) => `**The manager may decide otherwise.** ${doubt}`,
    ),
    ...doubts(({ assumptions }) => assumptions).map((doubt) => `**Assumed.** ${doubt}`),
    ...(source?.draft?.length ? draftSection(source.stored, source.draft, write, context) : []),
    ...visits.flatMap((visit, index) => visitSection(visit, index + 1, write)),
    '## Afterwards',
    ...closing.map((gate, index) => numbered({ ...gate, events: [] }, index, write)),
    afterwards && `> **Warning.** ${write(afterwards)}`,
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}

function draftSection(stored: Simulation, draft: Step[], write: Writer, context: Context): string[] {
  const log = new StepLog(stored, context);
  log.take(
    draft.map(({ changes }, index) => ({ changes, text: `Carry out step ${index + 1} of the draft.` })),
  );
  return [
    '## First apply the draft',
    'This plan counts on a draft that the cluster does not have yet. Apply it in Berth if the cluster is connected, or else as follows.',
    ...log.steps.map((step, index) => numbered(taskOf(step, context), index, write)),
  ];
}

function visitSection(
  { node, concerns, tasks, notReturning }: Visit,
  number: number,
  write: Writer,
): string[] {
  const away = notReturning.map(
    ({ resource, node, why }) => `- ${write(`${resource} is then on ${node}. ${why}`)}`,
  );
  return [
    `## ${number}. ${plainMarkdown(node)}`,
    ...concerns.flatMap(({ severity, message }) =>
      CALLOUTS[severity] ? `> ${CALLOUTS[severity]} ${write(message)}` : [],
    ),
    ...tasks.map((task, index) => numbered(task, index, write)),
    ...(away.length > 0
      ? [`Do not wait for these, which do not return to ${plainMarkdown(node)}:`, away.join('\n')]
      : []),
  ];
}

function numbered({ text, runOn, commands, events, check }: Task, index: number, write: Writer): string {
  const marker = `${index + 1}. `;
  const blocks = [
    write(text) + (runOn ? ` Run this on ${plainMarkdown(runOn)}.` : ''),
    ...commands.map(shell),
    ...(events.length > 0 ? [events.map((event) => `- ${write(event)}`).join('\n')] : []),
    `It is done when this shows ${events.length > 0 ? 'that result, and ' : ''}${plainMarkdown(check.shows)}:`,
    shell(check.command),
  ];
  return marker + blocks.join('\n\n').replaceAll(/\n(?!\n)/g, `\n${' '.repeat(marker.length)}`);
}

function shell(command: string): string {
  const longest = Math.max(2, ...(command.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longest + 1);
  return `${fence}sh\n${command}\n${fence}`;
}
