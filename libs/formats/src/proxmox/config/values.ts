import {
  compareText,
  guestIdSchema,
  LIMITS,
  lineSchema,
  proxmoxNodeNameSchema,
  sectionIdSchema,
  textSchema,
} from '@berth/model';
import type { z } from 'zod';

/** One kind of value in a configuration file. `read` gives undefined for a text that is not of the kind. */
export interface Syntax<Value> {
  expected: string;
  read(text: string): Value | undefined;
}

function matching(schema: z.ZodType<string>, expected: string): Syntax<string> {
  return { expected, read: (text) => schema.safeParse(text).data };
}

export function oneOf<const Value>(words: Record<string, Value>, expected?: string): Syntax<Value> {
  return {
    expected: expected ?? `one of ${Object.keys(words).join(', ')}`,
    read: (text) => (Object.hasOwn(words, text) ? words[text] : undefined),
  };
}

export function wholeNumber(most: number): Syntax<number> {
  return {
    expected: `a whole number from 0 to ${most}`,
    read: (text) => (/^\+?\d+$/.test(text) && Number(text) <= most ? Number(text) : undefined),
  };
}

export const sectionId = matching(sectionIdSchema, 'a letter, then one or more letters, digits, "_" or "-"');
export const guestId = matching(guestIdSchema, 'a number of 2 to 9 digits');
export const nodeName = matching(proxmoxNodeNameSchema, 'letters, digits and inner hyphens');
export const oneLine = matching(lineSchema, `one line of up to ${LIMITS.textLength} characters`);
export const anyText = matching(textSchema, `text of up to ${LIMITS.textLength} characters`);
export const flag = oneOf({ 0: false, 1: true, '': true }, '0 or 1');
export const count = wholeNumber(1e6);

const priority = wholeNumber(1e9);

/** A list of one or more items, of which none may be invalid. */
function readList<Item>(text: string, read: (item: string) => Item | undefined): Item[] | undefined {
  const items = text
    .split(/[,;\s]+/, LIMITS.resources + 2)
    .filter(Boolean)
    .map(read);
  const fits = items.length > 0 && items.length <= LIMITS.resources;
  return fits && items.every((item) => item !== undefined) ? items : undefined;
}

export const memberList: Syntax<string[]> = {
  expected: 'a list such as vm:100,ct:101',
  read(text) {
    const members = readList(text, (item) => guestId.read(item));
    return members && [...new Set(members)];
  },
};

export const nodeList: Syntax<Record<string, number>> = {
  expected: 'a list such as pve1:2,pve2, with no domain names',
  read(text) {
    const entries = readList(text, (item) => {
      const [name = '', digits = '0', excess] = item.split(':', 3);
      const rank = priority.read(digits);
      return nodeName.read(name) && rank !== undefined && excess === undefined
        ? ([name, rank] as const)
        : undefined;
    });
    return entries && Object.fromEntries(entries);
  },
};

export function writeNodeList(nodes: Record<string, number>): string {
  return Object.entries(nodes)
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, rank]) => (rank === 0 ? name : `${name}:${rank}`))
    .join(',');
}
