import { z } from 'zod';
import { nameSchema } from '../text';

const operationResultSchema = z
  .object({
    name: nameSchema,
    interval: z.number().describe('Milliseconds. A monitor with 0 is a probe.'),
    call: z.number().describe('Rises with time on one node. -1 while pending.'),
    code: z.number().describe("The agent's exit code."),
    expected: z.number(),
    status: z.number().describe('0 is done, -1 pending, 1 cancelled; the others are failures to run it.'),
    at: z.number().optional().describe('Seconds since 1970.'),
    source: nameSchema.optional(),
    target: nameSchema.optional(),
    lastFailure: z.boolean().optional().describe('The cluster keeps it as the latest failure.'),
    outdated: z
      .enum(['restart', 'reload'])
      .optional()
      .describe('What a change of parameters since then calls for. Digests would give passwords away.'),
  })
  .meta({ id: 'OperationResult' });
export type OperationResult = z.infer<typeof operationResultSchema>;

export const agentSchema = z
  .strictObject({ class: nameSchema, provider: nameSchema.optional(), type: nameSchema })
  .meta({ id: 'Agent' });
export type Agent = z.infer<typeof agentSchema>;

/** What one node remembers of one resource. */
export const historySchema = z
  .object({
    node: nameSchema,
    instance: z.int().optional().describe('The N of a clone instance that is recorded as `id:N`.'),
    agent: agentSchema.optional().describe('The agent that ran, if it is not the configured one.'),
    lockedAt: z.number().optional().describe('When a shutdown lock began, in seconds since 1970.'),
    operations: z.array(operationResultSchema),
  })
  .meta({ id: 'ResourceHistory' });
export type ResourceHistory = z.infer<typeof historySchema>;

/** The history of a resource that is no longer configured. */
export const orphanSchema = historySchema.extend({ id: nameSchema }).meta({ id: 'Orphan' });
export type Orphan = z.infer<typeof orphanSchema>;

export function formatAgent(agent: Agent): string {
  return [agent.class, agent.provider, agent.type].filter(Boolean).join(':');
}

export function isSameAgent(a: Agent, b: Agent | undefined): boolean {
  return a.class === b?.class && a.provider === b.provider && a.type === b.type;
}

/** `ocf:heartbeat:IPaddr2` or `systemd:nginx`. */
export function parseAgent(text: string): Agent | undefined {
  const [, standard, provider, type] = /^(?:(ocf):([^:]+)|(?!ocf:)[^:]+):(.+)$/.exec(text) ?? [];
  if (!type) return undefined;
  return standard ? { class: standard, provider, type } : { class: text.split(':')[0]!, type };
}
