import { isTooFull, listOf, type Cluster, type Move } from '@berth/model';
import { bestPlanOf } from '../rescue/rescue';
import { isRestart } from '../resilience/scenario';
import { moveCommand } from './commands';
import type { RollingUpdate, Visit } from './schema';

/** A sentence, and the lines that are indented under it. */
type Task = [text: string, ...details: string[]];

/** Names and messages come from users, and must not turn into markup. */
const plain = (text: string): string => text.replaceAll(/[\\`*_[\]<>|&~#]/g, '\\$&');
const every = (names: string[]): string => plain(listOf(names, Infinity));
const bullets = (lines: string[]): string[] => lines.map((line) => `- ${plain(line)}`);

function shell(command: string): string[] {
  const longest = Math.max(2, ...(command.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longest + 1);
  return [`${fence}sh`, command, fence];
}

export function writeRunbook(
  cluster: Cluster,
  { visits, offline, unplanned }: Pick<RollingUpdate, 'visits' | 'offline' | 'unplanned'>,
): string {
  const doubts = new Set(visits.flatMap(({ unsupported }) => unsupported.map(({ message }) => message)));
  const paragraphs = [
    '# Rolling update',
    `Order: ${plain(visits.map(({ node }) => node).join(', ')) || 'no node is up'}. Finish each node before you begin the next.`,
    offline.length > 0 && `Left out because offline: ${every(offline)}.`,
    unplanned.length > 0 && `**Not complete.** The time limit left out ${every(unplanned)}.`,
    ...Array.from(doubts, (message) => `**The manager may decide otherwise.** ${plain(message)}`),
    ...visits.flatMap((visit, index) => [
      `## ${index + 1}. ${plain(visit.node)}`,
      ...warnings(visit).map((warning) => `> **Warning.** ${warning}`),
      ...tasks(cluster, visit).map(numbered),
    ]),
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}

function numbered([text, ...details]: Task, index: number): string {
  const marker = `${index + 1}. `;
  return [marker + text, ...details.map((line) => ' '.repeat(marker.length) + line)].join('\n');
}

function warnings({ node, left, rescue, fit, peak, quorateWhileDown, settles }: Visit): string[] {
  return [
    !quorateWhileDown && `The cluster loses quorum while ${plain(node)} is down.`,
    left.length > 0 && `No other node takes ${every(left)}. ${plain(rescue?.message ?? '')}`,
    peak &&
      isTooFull(fit) &&
      plain(`${peak.node} reaches ${Math.round(peak.percent)}% of its ${peak.meter} (${peak.basis}).`),
    !settles && 'The manager would keep moving resources for ever.',
  ].filter((warning) => typeof warning === 'string');
}

function tasks(cluster: Cluster, visit: Visit): Task[] {
  const { commands, guests, leaving, rescue, returning, notReturning } = visit;
  const node = plain(visit.node);
  const rescueTasks = (rescue ? bestPlanOf(rescue) : []).map(({ text, changes }): Task => {
    const command = changes[0] && moveCommand(cluster, changes[0]);
    return [plain(text), ...(command ? shell(command) : [])];
  });
  const away = notReturning.map(({ resource, node, why }) => `${resource} stays on ${node}. ${why}`);
  const roles = visit.roleChanges.map(({ resource, action, node }) => `${resource} is ${action}d on ${node}`);
  const all: (Task | false)[] = [
    guests.length > 0 && [`Move or shut down what HA does not manage: ${every(guests)}.`],
    [`Put ${node} into maintenance.`, ...shell(commands.enter)],
    leaving.length > 0 && ['Wait for these moves.', ...bullets(leaving.map(describeMove))],
    roles.length > 0 && ['Wait for these changes of role.', ...bullets(roles)],
    ...rescueTasks,
    [`Update ${node}, and reboot it if needed.`],
    ['End the maintenance.', ...shell(commands.leave)],
    returning.length > 0 && ['Wait for these moves.', ...bullets(returning.map(describeMove))],
    away.length > 0 && ['Do not wait for these, which do not return.', ...bullets(away)],
  ];
  return all.filter((task) => task !== false);
}

function describeMove(move: Move): string {
  return `${move.resource} from ${move.from} to ${move.to}${isRestart(move) ? ', with a restart' : ''}`;
}
