import type { Block, BlockField, Values } from '@berth/model';

/** A name that an edit sets or removes in the main block leaves the other blocks, which could override it. */
export function withoutOverrides(
  blocks: Block[] | undefined,
  field: BlockField,
  before: Values,
  after: Values,
): { blocks?: Block[] } {
  const isEdited = (name: string): boolean => before[name] !== after[name];
  const overrides = (block: Block): boolean =>
    block.field === field && Object.keys(block.values ?? {}).some(isEdited);
  if (!blocks?.some(overrides)) return {};
  const cleaned = (block: Block): Block => ({
    ...block,
    values: Object.fromEntries(Object.entries(block.values!).filter(([name]) => !isEdited(name))),
  });
  return { blocks: blocks.map((block) => (overrides(block) ? cleaned(block) : block)) };
}
