import {
  actionSchema,
  fitSchema,
  judgedLoadSchema,
  peakSchema,
  moveSchema,
  troubleSchema,
  unsupportedSchema,
} from '@berth/model';
import { z } from 'zod';
import { planSchema } from '../plan';
import { rescueSchema } from '../rescue/schema';

const absenteeSchema = z
  .object({ resource: z.string(), node: z.string().describe('Where it stays.'), why: z.string() })
  .meta({ id: 'Absentee' });
export type Absentee = z.infer<typeof absenteeSchema>;

/** One node's way into maintenance and out again. */
export const visitSchema = z
  .object({
    node: z.string(),
    commands: z.object({ enter: z.string(), leave: z.string() }),
    leaving: z.array(moveSchema).describe('What the manager moves by itself.'),
    roleChanges: z
      .array(actionSchema)
      .describe('On Pacemaker: the promotions and demotions that go with that.'),
    staying: z.array(troubleSchema).describe('What it leaves on the node or strands, and why.'),
    rescue: rescueSchema.optional().describe('If anything stays. All that follows counts on its steps.'),
    left: z.array(z.string()).describe('What is still in trouble after the rescue.'),
    guests: z.array(z.string()).describe('Running guests that HA will not move.'),
    loads: z.array(judgedLoadSchema).describe('Every node that is up, during the maintenance.'),
    fit: fitSchema,
    peak: peakSchema.nullable(),
    quorateWhileDown: z.boolean().describe('Whether quorum holds while the node reboots.'),
    returning: z.array(moveSchema).describe('What the manager moves once the maintenance ends.'),
    notReturning: z.array(absenteeSchema),
    settles: z.boolean(),
    unsupported: z.array(unsupportedSchema),
  })
  .meta({ id: 'MaintenanceVisit' });
export type Visit = z.infer<typeof visitSchema>;

export const maintenanceSchema = visitSchema
  .extend({
    enter: planSchema.describe('Into maintenance, with the rescue.'),
    leave: planSchema.describe('Out again. It follows `enter`.'),
    bringBack: planSchema.optional().describe('Moves for what does not return. It follows `leave`.'),
    preventions: z.array(planSchema).describe('Changes to make beforehand, after which less stays.'),
    homecoming: planSchema
      .optional()
      .describe('Changes to make beforehand, after which more returns by itself.'),
  })
  .meta({ id: 'Maintenance' });
export type Maintenance = z.infer<typeof maintenanceSchema>;

export const rollingUpdateSchema = planSchema
  .extend({
    visits: z
      .array(visitSchema)
      .describe('In order. Each starts from the state that the one before ended in.'),
    offline: z.array(z.string()).describe('Nodes that are left out because they are down.'),
    unplanned: z.array(z.string()).describe('Nodes that the time limit left out.'),
    runbook: z.string().describe('Markdown.'),
  })
  .meta({ id: 'RollingUpdate' });
export type RollingUpdate = z.infer<typeof rollingUpdateSchema>;
