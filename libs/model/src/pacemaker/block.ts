import { z } from 'zod';
import { nameSchema, textSchema } from '../text';
import { conditionSchema } from './condition';
import { scoreSchema, valuesSchema } from './values';

/**
 * One name/value block of a CIB. An item holds the values of its main block in a plain field, such as
 * `meta`, and lists blocks only if it has further ones, or ids that cannot be derived.
 */
export const blockSchema = z
  .strictObject({
    field: z
      .enum([
        'meta',
        'parameters',
        'utilization',
        'attributes',
        'properties',
        'resourceDefaults',
        'operationDefaults',
      ])
      .describe("The item's field that this block belongs to."),
    id: nameSchema,
    score: scoreSchema.optional(),
    when: conditionSchema.optional(),
    values: valuesSchema.optional().describe('Absent in the main block.'),
    pairIds: valuesSchema.optional().describe('The ids that are not `<block>-<name>`.'),
  })
  .meta({ id: 'Block' });
export type Block = z.infer<typeof blockSchema>;
export type BlockField = Block['field'];

/** What Berth does not model of an element, and writes back as it was. */
export const keptSchema = z
  .strictObject({
    attributes: z.record(nameSchema, textSchema).optional(),
    children: z.array(z.string()).optional().describe('XML, with all masked that could be a secret.'),
    comments: z.array(z.string()).optional().describe('XML comments, masked.'),
  })
  .meta({ id: 'Kept' });
export type Kept = z.infer<typeof keptSchema>;

export const secretRevisionsSchema = z
  .record(z.string(), z.int())
  .describe('How often each hidden value, such as `parameters.password`, has been replaced.');

export const sourceFields = {
  blocks: z.array(blockSchema).optional(),
  kept: keptSchema.optional(),
  secretRevisions: secretRevisionsSchema.optional(),
};

/** Strongest first: the bootstrap options, then by score, then the later in the document. */
export function byPrecedence<B extends Pick<Block, 'id' | 'score'>>(blocks: readonly B[]): readonly B[] {
  if (blocks.length < 2) return blocks;
  const weight = ({ id, score = 0 }: B): number => (id === 'cib-bootstrap-options' ? 2e6 : score);
  return blocks.toReversed().sort((a, b) => weight(b) - weight(a));
}
