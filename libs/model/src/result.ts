import { z } from 'zod';
import { changeSchema } from './change';
import { reasonSchema } from './reason';

export const moveSchema = z
  .object({
    resource: z.string(),
    from: z.string(),
    to: z.string(),
    action: z
      .enum(['migrate', 'relocate', 'recover', 'offline', 'observed'])
      .describe(
        'Live; by a restart; by a start after its node failed; while it is stopped; or, in history alone, found by an import or a sync.',
      ),
    reason: reasonSchema,
    obstacles: z
      .array(reasonSchema)
      .optional()
      .describe('Why it then fails to start there; in `failedMoves`, why the move fails.'),
    warnings: z.array(reasonSchema).optional().describe('Data that may be lost, or what may go wrong.'),
  })
  .meta({ id: 'Move' });
export type Move = z.infer<typeof moveSchema>;

export const actionSchema = z
  .object({
    resource: z.string(),
    action: z.enum(['stop', 'start', 'restart', 'reload', 'migrate', 'promote', 'demote']),
    node: z.string(),
    from: z.string().optional(),
  })
  .meta({ id: 'Action' });
export type Action = z.infer<typeof actionSchema>;

export const placeSchema = z
  .object({
    nodes: z.array(z.string()),
    state: z.enum(['running', 'stopped', 'stranded', 'error', 'ignored']),
    promoted: z.array(z.string()).optional(),
  })
  .meta({ id: 'Place' });
export type Place = z.infer<typeof placeSchema>;

export const placementSchema = z.record(z.string(), placeSchema);
export type Placement = z.infer<typeof placementSchema>;

export const scoresSchema = z.record(z.string(), z.record(z.string(), z.number()));
export type Scores = z.infer<typeof scoresSchema>;

/** A resource that should run and cannot, or that still runs on a node in maintenance. */
export const troubleSchema = z
  .object({
    resource: z.string(),
    kind: z.enum(['stranded', 'error', 'on-maintenance-node']),
    node: z.string().nullable(),
    reasons: z.array(reasonSchema),
  })
  .meta({ id: 'Trouble' });
export type Trouble = z.infer<typeof troubleSchema>;

/** Rules that the manager drops because they cannot stand together. */
const conflictSchema = z
  .object({
    code: z.enum([
      'several-locations',
      'too-few-members',
      'more-members-than-nodes',
      'together-and-separate',
      'colocation-with-priorities',
      'together-in-several-locations',
      'too-few-nodes-to-separate',
      'invalid',
    ]),
    rules: z.array(z.string()),
    resources: z.array(z.string()),
    message: z.string(),
    fix: z.string(),
  })
  .meta({ id: 'Conflict' });
export type Conflict = z.infer<typeof conflictSchema>;

const refusedMoveSchema = z
  .object({ resource: z.string(), node: z.string(), blockers: z.array(reasonSchema) })
  .meta({ id: 'RefusedMove' });
export type RefusedMove = z.infer<typeof refusedMoveSchema>;

/** An edit that a preview shows, but that the cluster's options do not let a write make. */
const refusedEditSchema = z.object({ code: z.string(), message: z.string() }).meta({ id: 'RefusedEdit' });
export type RefusedEdit = z.infer<typeof refusedEditSchema>;

export const unsupportedSchema = z
  .object({
    code: z.string(),
    message: z.string(),
    rules: z.array(z.string()).optional(),
    resources: z.array(z.string()).optional(),
    fix: z.array(changeSchema).optional().describe('Changes that say the same in a way that Berth models.'),
  })
  .meta({ id: 'Unsupported' });
export type Unsupported = z.infer<typeof unsupportedSchema>;

/** A fact that Berth was not given, and had to suppose. */
export const assumptionSchema = z
  .object({
    code: z.string(),
    message: z.string(),
    unchecked: z.boolean().describe('It leaves open whether the guests run, so no verdict can be a pass.'),
  })
  .meta({ id: 'Assumption' });
export type Assumption = z.infer<typeof assumptionSchema>;

/** A state in which resources do not work, or would not be recovered, wherever they are placed. */
export const hazardSchema = z
  .object({
    code: z.enum([
      'ha-disarmed',
      'manager-stopped',
      'local-manager-stopped',
      'ceph-stalls',
      'maintenance-mode',
      'no-promoted-instance',
    ]),
    message: z.string(),
    nodes: z.array(z.string()).optional(),
    resources: z.array(z.string()).optional(),
  })
  .meta({ id: 'Hazard' });
export type Hazard = z.infer<typeof hazardSchema>;

export const MANAGER_STOPPED: Hazard = {
  code: 'manager-stopped',
  message:
    'The HA manager has stopped reporting. Its status may be out of date, and nothing is recovered until it is back.',
};

export const ruleStateSchema = z
  .object({
    id: z.string(),
    state: z.enum(['holding', 'broken', 'disabled', 'suspended', 'dropped']),
    message: z.string().optional().describe('Why it is not holding.'),
  })
  .meta({ id: 'RuleState' });
export type RuleState = z.infer<typeof ruleStateSchema>;

export const nodeLoadSchema = z
  .object({
    node: z.string(),
    running: z.int().describe('Resources and other guests that run here.'),
    unsized: z.int().describe('How many of those have no known size.'),
    meters: z.array(
      z
        .object({
          name: z.string().describe('`cpu` and `memory` on Proxmox; the utilization names on Pacemaker.'),
          unit: z.enum(['cpus', 'bytes', 'units']),
          capacity: z.number().nullable(),
          configured: z.number(),
          used: z.number().nullable(),
        })
        .meta({ id: 'Meter' }),
    ),
  })
  .meta({ id: 'NodeLoad' });
export type NodeLoad = z.infer<typeof nodeLoadSchema>;
export type Meter = NodeLoad['meters'][number];

/** What the manager does in one step. */
export const outcomeSchema = z.object({
  quorate: z.boolean(),
  settles: z.boolean().describe('False if the manager would keep moving resources for ever.'),
  moves: z.array(moveSchema),
  actions: z.array(actionSchema).optional().describe('On Pacemaker: every action of the run, in order.'),
  laterMoves: z.array(moveSchema).optional().describe('On Pacemaker: what a further run would still move.'),
  changesAt: z.iso
    .datetime()
    .optional()
    .describe('On Pacemaker: when a date rule or a timeout next matters.'),
  failedMoves: z
    .array(moveSchema)
    .optional()
    .describe('On Proxmox: moves that are tried and fail, each once.'),
  retrying: z
    .array(z.string())
    .optional()
    .describe('On Proxmox: the resources whose move fails and is retried for ever.'),
  refusedMoves: z.array(refusedMoveSchema),
  refusedEdits: z.array(refusedEditSchema),
  troubles: z.array(troubleSchema),
  hazards: z.array(hazardSchema),
  assumptions: z.array(assumptionSchema),
  droppedRules: z.array(z.string()),
  conflicts: z.array(conflictSchema),
  unsupported: z.array(unsupportedSchema).describe('Empty if Berth stands by the result.'),
});
export type Outcome = z.infer<typeof outcomeSchema>;
