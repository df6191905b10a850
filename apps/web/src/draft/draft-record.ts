import { stepsSchema, type Change, type Cluster, type Step } from '@berth/model';
import { z } from 'zod';
import { needsLaterStep, repeatsNodeEvent, supersededIn } from './changes';
import { intentSchema, rebase, rebaseAll, type Configuration, type Intent } from './intent';

/** A draft as it is kept and shared. It has at least one step, which may be empty. */
export interface DraftRecord {
  steps: Intent[][];
  /** The step that the pages show, and that new changes join. */
  active: number;
}

export const EMPTY_DRAFT: DraftRecord = { steps: [[]], active: 0 };

export const draftRecordSchema = z.union([
  z
    .object({ steps: z.array(z.array(intentSchema)).min(1), active: z.int().min(0) })
    .transform(({ steps, active }) => draftOf(steps, active)),
  // Links made by release 0.2.
  stepsSchema.transform((steps) =>
    draftOf(steps.map(({ changes }) => changes.map((change) => ({ change })))),
  ),
]);

function draftOf(steps: Intent[][], active = Infinity): DraftRecord {
  const isEmpty = steps.every((step) => step.length === 0);
  return isEmpty ? EMPTY_DRAFT : { steps, active: Math.min(active, steps.length - 1) };
}

/** What is set after the active step. */
export function configurationOf({ steps, active }: DraftRecord, cluster: Cluster): Configuration {
  return rebaseAll(steps.slice(0, active + 1), cluster).end;
}

function recordIn(configuration: Configuration, change: Change): Intent {
  const intent = configuration.intentOf(change);
  configuration.write(change);
  return intent;
}

/** After the active step, or in its place if it is empty. The last of them becomes the active one. */
function withIntentSteps({ steps, active }: DraftRecord, added: Intent[][]): DraftRecord {
  const isBlank = steps[active]!.length === 0;
  const start = isBlank ? active : active + 1;
  return { steps: steps.toSpliced(start, isBlank ? 1 : 0, ...added), active: start + added.length - 1 };
}

export function withSteps(draft: DraftRecord, cluster: Cluster, added: readonly Step[]): DraftRecord {
  if (added.length === 0) return draft;
  const configuration = configurationOf(draft, cluster);
  return withIntentSteps(
    draft,
    added.map(({ changes }) => changes.map((change) => recordIn(configuration, change))),
  );
}

export interface Addition {
  changes: readonly Change[];
  /** What was set when the form that made them was opened. Default: what is set now. */
  since?: Configuration;
}

/** The changes join the active step where they can take effect together with it, and else follow it. */
export function withChanges(
  draft: DraftRecord,
  cluster: Cluster,
  { changes, since }: Addition,
  isStepClosed: boolean,
): DraftRecord {
  const earlierSteps = draft.steps.slice(0, draft.active);
  const { steps, end } = rebaseAll(draft.steps.slice(0, draft.active + 1), cluster);
  const step = steps.at(-1)!;
  const present = step.map(({ change }) => change);
  if (changes.length === 0 || repeatsNodeEvent(present, changes)) return draft;

  const incoming = changes.map((change) => rebase((since ?? end).intentOf(change), end));
  const isLater = isStepClosed || needsLaterStep(present, changes);
  // A conflict stays until the user settles it.
  const superseding = isLater ? [] : incoming.flatMap(({ change, conflict }) => (conflict ? [] : change));
  const superseded = supersededIn(present, superseding);
  const kept = step.flatMap(({ intent, change, conflict }) =>
    superseded.has(change) && !conflict ? [] : intent,
  );

  const configuration = rebaseAll([...earlierSteps, kept], cluster).end;
  const added = incoming.map(({ intent, change, conflict }) =>
    conflict ? intent : recordIn(configuration, change),
  );
  if (isLater) return withIntentSteps(draft, [added]);
  return { ...draft, steps: draft.steps.with(draft.active, [...kept, ...added]) };
}

/** Replaces each intent, or takes it out, and with it a step that it leaves empty. */
export function mapIntents(
  { steps, active }: DraftRecord,
  replace: (intent: Intent) => Intent | undefined,
): DraftRecord {
  const mapped = steps.map((step) => step.flatMap((intent) => replace(intent) ?? []));
  const isKept = (step: Intent[], index: number): boolean => step.length > 0 || steps[index]!.length === 0;
  return draftOf(mapped.filter(isKept), mapped.slice(0, active).filter(isKept).length);
}

export function withoutStep({ steps, active }: DraftRecord, index: number): DraftRecord {
  return draftOf(steps.toSpliced(index, 1), index < active ? active - 1 : active);
}
