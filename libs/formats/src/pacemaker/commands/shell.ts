import { shellWord, type Condition } from '@berth/model';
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

/** Pacemaker's tools, and crmsh, work on a file if this variable names one. */
export const inCopyByVariable = (command: Command): string => `CIB_file=draft.xml ${shellLine(command)}`;

/** `name=value` for each value that is given. */
export function pairs(values: Record<string, string | number | boolean | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
}

/** Pacemaker's own editor, for what a tool has no words for, or would do differently in one of its releases. */
export function cibadmin(action: 'modify' | 'delete' | `create ${string}`, xml: Element): Command {
  const [verb, section] = action.split(' ');
  const text = writeXml(xml).replace(/\n */g, '');
  return ['cibadmin', `--${verb}`, section && `--scope=${section}`, '--xml-text', text];
}

const KEYWORDS = new Set(
  `add after and before clone config date date-spec defined delete demote group integer meta not_defined number op or params promotable
   promote ref remove rule set setoptions show start stop string then version with utilization operations attributes`.split(
    /\s+/,
  ),
);

/** Whether both tools, in every release, read this as one name, wherever it stands. */
export function isPlainWord(word: string | undefined): boolean {
  return word !== undefined && /^[\w#][\w.-]*$/.test(word) && !KEYWORDS.has(word);
}

/** Only tests of attributes against plain words. Tools and releases differ on dates, spaces and brackets. */
export function conditionWords(
  { test: joint, of }: Condition,
  compare: (operation: string, type: string | undefined) => string[],
): string[] | undefined {
  const words: string[] = [];
  for (const test of of) {
    if (test.test !== 'attribute' || test.valueSource || !isPlainWord(test.attribute)) return undefined;
    const { attribute, operation, compareAs, value = '' } = test;
    if (words.length > 0) words.push(joint === 'all' ? 'and' : 'or');
    if (operation.endsWith('defined')) words.push(operation, attribute);
    else if (compareAs ? /^\d+$/.test(value) : isPlainWord(value))
      words.push(attribute, ...compare(operation, compareAs), value);
    else return undefined;
  }
  return words;
}
