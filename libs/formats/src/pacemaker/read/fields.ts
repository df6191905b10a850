import { INFINITY, parseBoolean, parseRole, parseScore } from '@berth/model';
import type { Spelling } from '../vocabulary';
import type { Element } from '../xml';

const COLOURS: Record<string, number> = { red: -INFINITY, yellow: 0, green: 0 };

const PARSERS: Record<string, (text: string) => unknown> = {
  score: (text) => parseScore(text) ?? COLOURS[text],
  role: parseRole,
  withRole: parseRole,
  influence: parseBoolean,
  symmetrical: parseBoolean,
  sequential: parseBoolean,
  requireAll: parseBoolean,
};

/** An element's attributes under the model's names. Text that does not parse is left for the schema to refuse. */
export function readFields({ attributes }: Element, spelling: Spelling): Record<string, unknown> {
  const fields: Record<string, unknown> = {};
  for (const field in spelling) {
    const text = attributes[spelling[field]!];
    if (text !== undefined) fields[field] = PARSERS[field]?.(text) ?? text;
  }
  return fields;
}
