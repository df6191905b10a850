import { shellWord } from '@berth/model';

/** One command, as its words. Those that are undefined or false are left out. */
export type Command = (string | false | undefined)[];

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

/** The pairs that turn `before` into `after`. To pcs, an empty value deletes. */
export function changedPairs(before: Record<string, string>, after: Record<string, string>): string[] {
  const removed = Object.keys(before).filter((name) => !Object.hasOwn(after, name));
  const changed = Object.entries(after).filter(([name, value]) => before[name] !== value);
  return [...removed.map((name) => `${name}=`), ...pairs(Object.fromEntries(changed))];
}

/** The command with these words added, or none if there are no words. */
export function withWords(command: Command, words: string[]): Command[] {
  return words.length > 0 ? [[...command, ...words]] : [];
}
