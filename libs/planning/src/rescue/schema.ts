import { moveSchema, troubleSchema, unsupportedSchema } from '@berth/model';
import { z } from 'zod';
import { contradictionSchema } from '../feasibility/contradiction';
import { planSchema } from '../plan';

export const rescueSchema = planSchema
  .extend({
    outcome: z.enum(['not-needed', 'moves', 'edits', 'impossible', 'unknown']),
    message: z.string(),
    troubles: z.array(troubleSchema).describe('What is in trouble without a rescue.'),
    failed: z.array(z.string()).describe('What is in error, which no placement cures.'),
    moves: z.array(moveSchema).describe("Every move that `steps` lead to, the manager's own included."),
    rules: z.array(z.string()).describe('If impossible: a minimal set of rules that cannot hold together.'),
    contradictions: z
      .array(contradictionSchema)
      .describe('That set, and any further ones that are independent of it.'),
    bestEffort: planSchema
      .extend({ left: z.array(z.string()).describe('What is still in trouble afterwards.') })
      .optional()
      .describe(
        'If impossible or unknown: steps that rescue what they can, and are not proven to be the fewest.',
      ),
    unsupported: z.array(unsupportedSchema),
  })
  .meta({ id: 'Rescue' });
export type Rescue = z.infer<typeof rescueSchema>;
