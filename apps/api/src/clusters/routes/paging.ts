import { z } from 'zod';

export const pageQuerySchema = z.object({
  limit: z.coerce.number().int().min(0).optional().describe('Without it, the list is complete.'),
  offset: z.coerce.number().int().min(0).optional(),
  q: z.string().optional().describe('Text to look for, in any case.'),
});
export type PageQuery = z.infer<typeof pageQuerySchema>;

export interface Page<Item> {
  items: Item[];
  /** How many items match, on all pages. */
  total: number;
}

export function pageSchema<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return z.object({ items: z.array(item), total: z.int().describe('How many items match, on all pages.') });
}

export function pageOf<Item>(
  items: readonly Item[],
  { limit = Infinity, offset = 0, q }: PageQuery,
  textsOf: (item: Item) => (string | undefined)[],
): Page<Item> {
  const needle = q?.toLowerCase();
  const matching = needle
    ? items.filter((item) => textsOf(item).some((text) => text?.toLowerCase().includes(needle)))
    : items;
  return { items: matching.slice(offset, offset + limit), total: matching.length };
}

/** A filter that was not given lets everything through. */
export function fits<Value>(
  wanted: Value | undefined,
  actual: Value | undefined | readonly Value[],
): boolean {
  return wanted === undefined || (Array.isArray(actual) ? actual.includes(wanted) : actual === wanted);
}
