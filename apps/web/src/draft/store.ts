import {
  emptyCluster,
  type Change,
  type Cluster,
  type ClusterState,
  type NodeState,
  type Step,
} from '@berth/model';
import { z } from 'zod';
import { ruleIdOf, withRuleId } from './changes';
import { rebaseAll, type Configuration, type DraftConflict, type Intent, type Rebased } from './intent';
import type { Side } from './merge';
import {
  configurationOf,
  EMPTY_DRAFT,
  mapIntents,
  draftRecordSchema,
  withChanges,
  withoutStep,
  withSteps,
  type Addition,
  type DraftRecord,
} from './draft-record';

/** The draft as changes to the cluster as it is stored now. */
export interface Draft {
  /** At least one, which may be empty. */
  steps: Step[];
  /** The step that the pages show, and that new changes join. */
  active: number;
}

export interface DraftState {
  /** What the rest is worked out for. Undefined until the cluster has been opened. */
  stored: ClusterState | undefined;
  draft: Draft;
  conflicts: DraftConflict[];
  /** The draft with what an open editor or a dragged chip would add, which is previewed but not yet kept. */
  proposal: Draft;
  /** Those further changes, as they stand in `proposal`. */
  tentative: readonly Change[];
  canUndo: boolean;
  /** Why the draft is made, for history. */
  comment: string;
  /** The id of the write that part of the draft was sent in, while it is not known what became of it. */
  openWrite: string | undefined;
}

const UNDO_DEPTH = 50;
const NO_ADDITION: Addition = { changes: [] };

const storageSchema = z.object({
  draft: draftRecordSchema,
  write: z.string().optional(),
  comment: z.string().optional(),
});

export const isEmpty = ({ steps }: Draft): boolean => steps.every(({ changes }) => changes.length === 0);

const stepsOf = (rebased: Rebased[][]): Step[] =>
  rebased.map((step) => ({ changes: step.map(({ change }) => change) }));
const conflictsOf = (rebased: Rebased[][]): DraftConflict[] =>
  rebased.flat().flatMap(({ conflict }) => conflict ?? []);

/** One cluster's draft. It belongs to a tab, so that a shared link never overwrites the work in another. */
export class DraftStore {
  private record: DraftRecord;
  private write: string | undefined;
  private comment: string;
  private past: DraftRecord[] = [];
  private addition = NO_ADDITION;
  private stored: ClusterState | undefined;
  private rebased!: Rebased[][];
  private state!: DraftState;
  private readonly listeners = new Set<() => void>();

  constructor(
    private readonly key: string,
    private readonly storage: Pick<Storage, 'getItem' | 'setItem' | 'removeItem'>,
  ) {
    const kept = storageSchema.safeParse(JSON.parse(storage.getItem(key) ?? 'null')).data;
    this.record = kept?.draft ?? EMPTY_DRAFT;
    this.write = kept?.write;
    this.comment = kept?.comment ?? '';
    this.rebase();
  }

  readonly getState = (): DraftState => this.state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Works the draft out for a new state of the cluster. */
  follow(stored: ClusterState): void {
    if (stored === this.stored) return;
    this.stored = stored;
    this.rebase();
  }

  /** What is set after the active step. A form keeps it from when it opens, to give it as `since`. */
  configuration(): Configuration {
    return configurationOf(this.record, this.cluster);
  }

  /** Adds changes to the active step, or in a step after it where they would not work together. */
  add(changes: readonly Change[], since?: Configuration): void {
    this.commit(this.joined({ changes, since }));
  }

  /** Adds steps that follow the active one, and shows the last of them. */
  addSteps(added: readonly Step[]): void {
    this.commit(withSteps(this.record, this.cluster, added));
  }

  setNodeState(node: string, state: NodeState): void {
    this.add([{ op: 'set-node-state', node, state }]);
  }

  /** Among the changes of the active step that can still be taken back. */
  inActiveStep(test: (change: Change) => boolean): Change[] {
    const open = this.rebased[this.record.active]!.filter(({ intent }) => !this.isSent(intent));
    return open.map(({ change }) => change).filter(test);
  }

  /** Starts again from these steps. `undo` brings the old ones back. */
  replace(steps: readonly Step[]): void {
    this.commit(withSteps(EMPTY_DRAFT, this.cluster, steps));
  }

  /** The draft with what each change was made from, for a link. */
  export(): DraftRecord {
    return this.record;
  }

  import(draft: DraftRecord): void {
    this.commit(draft);
  }

  /** Takes changes out, and with them any step that they leave empty. */
  remove(changes: readonly Change[]): void {
    if (changes.length === 0) return;
    const gone = new Set(changes);
    const intents = new Set(
      this.rebased.flat().flatMap(({ intent, change }) => (gone.has(change) ? intent : [])),
    );
    this.commit(mapIntents(this.record, (intent) => (intents.has(intent) ? undefined : intent)));
  }

  removeStep(index: number): void {
    this.commit(withoutStep(this.record, index));
  }

  /** Edits one of the draft's changes where it stands. */
  rewrite(shown: Change, edit: (change: Change) => Change): void {
    const { intent } = this.rebased.flat().find(({ change }) => change === shown)!;
    this.commit(
      mapIntents(this.record, (one) => (one === intent ? { ...one, change: edit(one.change) } : one)),
    );
  }

  settle({ intent, settled }: DraftConflict, winner: Side): void {
    this.commit(mapIntents(this.record, (other) => (other === intent ? settled[winner] : other)));
  }

  /** Gives a rule that the draft creates another name, in every change of it. */
  renameRule(id: string, name: string): void {
    const renamed = (intent: Intent): Intent => ({
      change: withRuleId(intent.change, name),
      base: intent.base && { ...intent.base, id: name },
    });
    this.commit(
      mapIntents(this.record, (intent) => (ruleIdOf(intent.change) === id ? renamed(intent) : intent)),
    );
  }

  setComment(comment: string): void {
    this.comment = comment;
    this.publish({ ...this.state, comment });
    this.persist();
  }

  showStep(active: number): void {
    this.keep({ ...this.record, active });
  }

  undo(): void {
    const draft = this.past.pop();
    if (draft) this.keep(draft);
  }

  /** Marks the whole draft as on its way, and gives the write's id. Sending the same draft again keeps the id. */
  send(newId: string): string {
    const isRepeat = this.record.steps.flat().every((intent) => this.isSent(intent));
    const write = isRepeat && this.write ? this.write : newId;
    this.write = write;
    this.past = [];
    this.keep(mapIntents(this.record, (intent) => ({ ...intent, write })));
    return write;
  }

  /** The write was refused, so its changes are the draft's again. */
  refused(write: string): void {
    if (this.write !== write) return;
    this.write = undefined;
    this.keep(this.record);
  }

  /** The write was stored, and led to `stored`. What was drafted since it was sent stays. */
  applied(write: string, stored = this.stored): void {
    this.stored = stored;
    this.comment = '';
    this.past = [];
    this.keep(mapIntents(this.record, (intent) => (intent.write === write ? undefined : intent)));
  }

  /** Empties the draft for good, once its cluster is gone. */
  reset(): void {
    this.past = [];
    this.keep(EMPTY_DRAFT);
  }

  setTentative(changes: readonly Change[], since?: Configuration): void {
    if (changes.length === 0 && this.addition === NO_ADDITION) return;
    this.addition = changes.length > 0 ? { changes, since } : NO_ADDITION;
    this.publish(this.state);
  }

  private get cluster(): Cluster {
    return this.stored?.cluster ?? emptyCluster('proxmox');
  }

  private isSent({ write }: Intent): boolean {
    return write !== undefined && write === this.write;
  }

  private joined(addition: Addition): DraftRecord {
    if (addition.changes.length === 0) return this.record;
    const isStepSent = this.record.steps[this.record.active]!.some((intent) => this.isSent(intent));
    return withChanges(this.record, this.cluster, addition, isStepSent);
  }

  /** An edit of the draft can change what its later changes build on. That is no conflict, as both are the user's. */
  private commit(draft: DraftRecord): void {
    if (draft === this.record) return;
    const calm = new Set(this.rebased.flat().flatMap(({ intent, conflict }) => (conflict ? [] : intent)));
    const own = conflictsOf(rebaseAll(draft.steps, this.cluster).steps).filter(({ intent }) =>
      calm.has(intent),
    );
    const settled = new Map(own.map(({ intent, settled }) => [intent, { ...intent, ...settled.mine }]));
    this.past = [...this.past, this.record].slice(-UNDO_DEPTH);
    this.keep(mapIntents(draft, (intent) => settled.get(intent) ?? intent));
  }

  private keep(draft: DraftRecord): void {
    this.record = draft;
    if (draft === EMPTY_DRAFT) this.comment = '';
    this.rebase();
    this.persist();
  }

  private persist(): void {
    const { record: draft, write, comment } = this;
    if (isEmpty(this.state.draft)) this.storage.removeItem(this.key);
    else this.storage.setItem(this.key, JSON.stringify({ draft, write, comment }));
  }

  private rebase(): void {
    const { record, stored } = this;
    this.rebased = rebaseAll(record.steps, this.cluster).steps;
    this.publish({
      stored,
      draft: { steps: stepsOf(this.rebased), active: record.active },
      conflicts: conflictsOf(this.rebased),
      comment: this.comment,
      canUndo: this.past.length > 0,
      openWrite: record.steps.flat().some((intent) => this.isSent(intent)) ? this.write : undefined,
    });
  }

  private publish(state: Omit<DraftState, 'proposal' | 'tentative'>): void {
    const joined = this.joined(this.addition);
    if (joined === this.record) this.state = { ...state, proposal: state.draft, tentative: [] };
    else {
      const steps = stepsOf(rebaseAll(joined.steps, this.cluster).steps);
      const tentative = steps[joined.active]!.changes.slice(-this.addition.changes.length);
      this.state = { ...state, proposal: { steps, active: joined.active }, tentative };
    }
    for (const listener of this.listeners) listener();
  }
}
