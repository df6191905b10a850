import { shellWord } from '@berth/model';
import { writeXml, type Element } from '../xml';

/** One command, as its words. Those that are undefined or false are left out. */
export type Command = (string | false | undefined)[];

/** A change that no command can make without the values that Berth keeps hidden, or not exactly. */
export class NoCommand extends Error {}

export function shellLine(command: Command): string {
  return command
    .filter((word) => typeof word === 'string')
    .map(shellWord)
    .join(' ');
}

/** `name=value` for each value that is given. */
export function pairs(values: Record<string, string | number | boolean | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
}

/** Pacemaker's own editor, for what pcs has no words for, or would do differently in one of its releases. */
export function cibadmin(action: 'modify' | 'delete' | `create ${string}`, xml: Element): Command {
  const [verb, section] = action.split(' ');
  const text = writeXml(xml).replace(/\n */g, '');
  return ['cibadmin', `--${verb}`, section && `--scope=${section}`, '--xml-text', text];
}

const KEYWORDS = new Set(
  `add and clone config date date-spec defined delete demote group integer meta not_defined number op or promotable
   promote ref remove rule set setoptions show start stop string then version with`.split(/\s+/),
);

/** Whether every release of pcs reads this as one name, wherever it stands. */
export function isPlainWord(word: string | undefined): boolean {
  return word !== undefined && /^[\w#][\w.-]*$/.test(word) && !KEYWORDS.has(word);
}
