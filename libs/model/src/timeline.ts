import { z } from 'zod';
import { filesSchema } from './api';
import { findingSchema } from './finding';
import type { PacemakerCluster } from './pacemaker';
import { actionSchema } from './result';

/** What Pacemaker's scheduler saved before one transition. */
export interface SchedulerInput {
  file: string;
  at: Date;
  cluster: PacemakerCluster;
}

/** Whether a path is that of a scheduler input, as in /var/lib/pacemaker/pengine. */
export function isSchedulerInput(path: string): boolean {
  return /(^|[/\\])pe-(input|warn|error)-\d+(\.bz2|\.gz|\.xml|\.raw)?$/.test(path);
}

const concernsSchema = z
  .array(z.string())
  .describe('The resources that it is about, with the groups and clones that hold them, and their members.');

const timelineEventSchema = z
  .object({
    kind: z.enum(['failure', 'cleanup', 'node', 'quorum', 'edit', 'attribute', 'dc']),
    message: z.string(),
    concerns: concernsSchema,
  })
  .meta({ id: 'TimelineEvent' });
export type TimelineEvent = z.infer<typeof timelineEventSchema>;

const decisionSchema = z
  .object({
    resource: z.string(),
    action: z.enum([...actionSchema.shape.action.options, 'move']),
    node: z.string(),
    from: z.string().optional(),
    message: z.string(),
    why: z.string(),
    repeated: z.boolean().describe('The transition before had decided it too, and was cut short.'),
    concerns: concernsSchema,
  })
  .meta({ id: 'Decision' });
export type Decision = z.infer<typeof decisionSchema>;

const transitionSchema = z
  .object({
    file: z.string(),
    at: z.iso.datetime(),
    dc: z.string().nullable().describe('The node that ran the scheduler.'),
    quiet: z.boolean().describe('Nothing new was decided, and no more changed than an attribute or the DC.'),
    events: z.array(timelineEventSchema).describe('What changed since the input before.'),
    decisions: z.array(decisionSchema).describe('What the scheduler did about it, as Berth computes it.'),
    caveats: z.array(z.string()).describe('What Berth does not model, and could have changed a decision.'),
  })
  .meta({ id: 'Transition' });
export type TimelineTransition = z.infer<typeof transitionSchema>;

export const timelineSchema = z
  .object({
    resources: z.array(z.string()).describe('Every resource that the cluster had at some time.'),
    transitions: z.array(transitionSchema),
    findings: z.array(findingSchema),
  })
  .meta({ id: 'Timeline' });
export type Timeline = z.infer<typeof timelineSchema>;

export const timelineRequestSchema = z.strictObject({ files: filesSchema }).meta({ id: 'TimelineRequest' });
export type TimelineRequest = z.infer<typeof timelineRequestSchema>;

export const schedulerInputRequestSchema = z
  .strictObject({ files: filesSchema, file: z.string().max(2048).describe("A transition's `file`.") })
  .meta({ id: 'SchedulerInputRequest' });
export type SchedulerInputRequest = z.infer<typeof schedulerInputRequestSchema>;

export const schedulerInputSchema = z.object({ cib: z.string() }).meta({ id: 'SchedulerInput' });

/**
 * The transitions as they bear on one resource: its own decisions, with every event that came with them.
 * Of the other transitions only its own events are left, and those without any are quiet.
 */
export function followResource(transitions: TimelineTransition[], id: string): TimelineTransition[] {
  const isAbout = ({ concerns }: { concerns: string[] }): boolean => concerns.includes(id);
  return transitions.map((transition) => {
    const decisions = transition.decisions.filter(isAbout);
    const events = decisions.some(({ repeated }) => !repeated)
      ? transition.events
      : transition.events.filter(isAbout);
    return { ...transition, events, decisions, quiet: isQuiet(events, decisions) };
  });
}

export function isQuiet(events: TimelineEvent[], decisions: Decision[]): boolean {
  return (
    decisions.every(({ repeated }) => repeated) &&
    events.every(({ kind }) => kind === 'attribute' || kind === 'dc')
  );
}

/** Each transition that is not quiet by itself, and each run of quiet ones together. */
export function foldQuiet(transitions: TimelineTransition[]): TimelineTransition[][] {
  const runs: TimelineTransition[][] = [];
  for (const transition of transitions) {
    if (transition.quiet && runs.at(-1)?.[0]?.quiet) runs.at(-1)!.push(transition);
    else runs.push([transition]);
  }
  return runs;
}
