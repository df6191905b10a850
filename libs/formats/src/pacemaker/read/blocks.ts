import {
  byPrecedence,
  conditionSchema,
  parseScore,
  type Block,
  type BlockField,
  type Values,
} from '@berth/model';
import { BLOCK_ELEMENTS, usualBlockId } from '../vocabulary';
import { childNamed, childrenNamed, type Element } from '../xml';
import { readCondition } from './conditions';
import type { Reader } from './reader';

/** Reads the name/value blocks of one item, field by field. */
export class BlockReader {
  private readonly blocks: Block[] = [];

  constructor(private readonly reader: Reader) {}

  /** The values of the main block: the strongest one without a condition. */
  read(owner: string, parent: Element | undefined, field: BlockField): Values {
    const sources = childrenNamed(parent, BLOCK_ELEMENTS[field]);
    if (sources.length === 0) return {};
    const blocks = sources.map((source) => readBlock(this.reader, source, field));
    const main = byPrecedence(blocks).find(({ when }) => !when);
    const values = main?.values ?? {};
    delete main?.values;
    const isUsual = main?.id === usualBlockId(owner, field) && !main.pairIds && main.score === undefined;
    if (blocks.length > 1 || !isUsual) this.blocks.push(...blocks);
    return values;
  }

  /** What the values alone do not say of the blocks. */
  layout(): { blocks?: Block[] } {
    return this.blocks.length > 0 ? { blocks: this.blocks } : {};
  }
}

function readBlock(reader: Reader, source: Element, field: BlockField): Block {
  const element = reader.resolve(source);
  const id = reader.required(element, 'id');
  const values: Values = {};
  const block: Block = { field, id, values };
  const score = parseScore(element.attributes.score);
  if (score !== undefined) block.score = score;

  const rule = childNamed(element, 'rule');
  if (rule) {
    const { data, error } = conditionSchema.safeParse(readCondition(reader, rule));
    if (error) throw reader.refusal(`The rule of ${id} cannot be read: ${error.issues[0]!.message}.`, rule);
    block.when = data;
  }
  for (const written of childrenNamed(element, 'nvpair')) {
    const pair = reader.resolve(written);
    const name = reader.required(written.attributes.name ? written : pair, 'name');
    const { value, id: pairId } = pair.attributes;
    if (value === undefined || value === '#default' || Object.hasOwn(values, name)) continue;
    values[name] = value;
    if (pair === written && pairId && pairId !== `${id}-${name}`) (block.pairIds ??= {})[name] = pairId;
  }
  return block;
}

/** Plain pairs, as in the status section. */
export function readPairs(reader: Reader, blocks: Element[]): Values {
  const pairs = blocks
    .flatMap((block) => childrenNamed(block, 'nvpair'))
    .filter(({ attributes }) => attributes.value !== undefined)
    .map((pair) => [reader.required(pair, 'name'), pair.attributes.value!] as const);
  return Object.fromEntries(pairs);
}
