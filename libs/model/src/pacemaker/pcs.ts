import { z } from 'zod';

export const pcsScriptSchema = z
  .object({
    commands: z.array(z.string()).describe('Shell lines, to run in order on a node of the cluster.'),
    notes: z.array(z.string()).describe('What the commands leave out.'),
  })
  .meta({ id: 'PcsScript' });
export type PcsScript = z.infer<typeof pcsScriptSchema>;
