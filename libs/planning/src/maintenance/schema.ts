import {
  actionSchema,
  assumptionSchema,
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

const guestPlanSchema = z
  .object({
    guest: z.string(),
    to: z.string().nullable().describe('Null if it is shut down, and started again afterwards.'),
    restart: z.boolean(),
    why: z.string().optional().describe('Why no node takes it.'),
  })
  .meta({ id: 'GuestPlan' });
export type GuestPlan = z.infer<typeof guestPlanSchema>;

const concernSchema = z
  .object({ severity: z.enum(['error', 'warning', 'info']), label: z.string(), message: z.string() })
  .meta({ id: 'Concern' });
export type Concern = z.infer<typeof concernSchema>;

const taskSchema = z
  .object({
    text: z.string(),
    runOn: z.string().optional().describe('The node to run the commands on. By default, any other.'),
    commands: z.array(z.string()).describe('None where there is only something to wait for.'),
    events: z.array(z.string()).describe('Every move, stop, start and change of role that follows.'),
    check: z.object({ command: z.string(), shows: z.string() }).describe('How to see that it is done.'),
  })
  .meta({ id: 'MaintenanceTask' });
export type Task = z.infer<typeof taskSchema>;

/** One node's way into maintenance and out again. */
export const visitSchema = z
  .object({
    node: z.string(),
    commands: z.object({ enter: z.string(), leave: z.string() }),
    leaving: z.array(moveSchema).describe('What the manager moves with no help.'),
    roleChanges: z
      .array(actionSchema)
      .describe('On Pacemaker: the promotions and demotions that go with that.'),
    staying: z.array(troubleSchema).describe('What it leaves on the node or strands, and why.'),
    rescue: rescueSchema.optional().describe('If anything stays that a rescue can be tried for.'),
    left: z.array(z.string()).describe('What no other node takes, and so is down meanwhile.'),
    guests: z.array(z.string()).describe('Running guests that HA will not move.'),
    guestPlans: z.array(guestPlanSchema).describe('On Proxmox: what the plan does with each of those.'),
    loads: z.array(judgedLoadSchema).describe('Every node that is up, during the maintenance.'),
    fit: fitSchema,
    peak: peakSchema.nullable(),
    quorateWhileDown: z.boolean().describe('Whether quorum holds while the node reboots.'),
    returning: z.array(moveSchema).describe('What the manager moves once the maintenance ends.'),
    notReturning: z.array(absenteeSchema),
    settles: z.boolean(),
    concerns: z.array(concernSchema).describe('What to know beforehand, the worst first.'),
    tasks: z.array(taskSchema).describe('All that the administrator does, in order.'),
    assumptions: z.array(assumptionSchema),
    unsupported: z.array(unsupportedSchema),
  })
  .meta({ id: 'MaintenanceVisit' });
export type Visit = z.infer<typeof visitSchema>;

export const maintenanceSchema = visitSchema
  .extend({
    enter: planSchema.describe('Into maintenance, with all the help that it needs.'),
    leave: planSchema.describe('Out again, with that help undone. It follows `enter`.'),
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
    afterwards: z
      .string()
      .optional()
      .describe('How the cluster ends less resilient than it began, if it does.'),
    runbook: z.string().describe('Markdown.'),
  })
  .meta({ id: 'RollingUpdate' });
export type RollingUpdate = z.infer<typeof rollingUpdateSchema>;
