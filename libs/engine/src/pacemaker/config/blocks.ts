import { byPrecedence, type Block, type BlockField, type Values } from '@berth/model';
import { holds, type Facts } from '../conditions/evaluate';

export interface BlockSource {
  /** The values of the main block. */
  values: Values;
  blocks?: Block[] | undefined;
}

/** The values in force, from the blocks of one field. Later sources come later in the document. */
export function resolveBlocks(field: BlockField, sources: BlockSource[], facts: Facts): Values {
  const only = sources.length === 1 ? sources[0] : undefined;
  if (only && !only.blocks?.some((block) => block.field === field && block.values)) return only.values;
  const blocks = sources.flatMap(({ values, blocks = [] }): Omit<Block, 'field'>[] => {
    const listed = blocks.filter((block) => block.field === field);
    const all = listed.every((block) => block.values) ? [{ id: '' }, ...listed] : listed;
    return all.map((block) => ({ values, ...block }));
  });
  const applying = byPrecedence(blocks).filter(({ when }) => !when || holds(when, facts));
  return Object.fromEntries(applying.toReversed().flatMap(({ values }) => Object.entries(values!)));
}
