import { z } from 'zod';

export const pcsScriptSchema = z
  .object({
    commands: z
      .array(z.string())
      .describe('To run in order on a node of the cluster. One may span several lines.'),
    notes: z.array(z.string()).describe('Why there are no commands.'),
  })
  .meta({ id: 'PcsScript' });
export type PcsScript = z.infer<typeof pcsScriptSchema>;
