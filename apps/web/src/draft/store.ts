import { draftSchema, type Change, type NodeState, type Step } from '@berth/model';
import { mergeChanges } from './changes';

export interface Draft {
  /** At least one, which may be empty. */
  steps: Step[];
  /** The step that the pages show, and that new changes join. */
  active: number;
}

export interface DraftState {
  draft: Draft;
  /** What an open editor or a dragged chip would add. It is previewed, but not yet kept. */
  tentative: readonly Change[];
  canUndo: boolean;
}

const EMPTY: Draft = { steps: [{ changes: [] }], active: 0 };
const UNDO_DEPTH = 50;

export const isEmpty = ({ steps }: Draft): boolean => steps.every(({ changes }) => changes.length === 0);

export function withChanges(draft: Draft, added: readonly Change[]): Draft {
  if (added.length === 0) return draft;
  const { steps, active } = draft;
  return { steps: steps.with(active, { changes: mergeChanges(steps[active]!.changes, added) }), active };
}

/** One cluster's draft. It belongs to a tab, so that a shared link never overwrites the work in another. */
export class DraftStore {
  private state: DraftState;
  private past: Draft[] = [];
  private readonly listeners = new Set<() => void>();

  constructor(
    private readonly key: string,
    private readonly storage: Pick<Storage, 'getItem' | 'setItem' | 'removeItem'>,
  ) {
    const steps = draftSchema.safeParse(JSON.parse(storage.getItem(key) ?? '[]')).data ?? [];
    this.state = { draft: draftOf(steps), tentative: [], canUndo: false };
  }

  readonly getState = (): DraftState => this.state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Adds changes to the active step. */
  add(changes: readonly Change[]): void {
    if (changes.length > 0) this.commit(withChanges(this.draft, changes));
  }

  /** Adds steps that follow the active one, and shows the last of them. */
  addSteps(added: readonly Step[]): void {
    if (added.length === 0) return;
    const { steps, active } = this.draft;
    const isBlank = steps[active]!.changes.length === 0;
    const start = isBlank ? active : active + 1;
    this.commit({
      steps: steps.toSpliced(start, isBlank ? 1 : 0, ...added),
      active: start + added.length - 1,
    });
  }

  /** A node has one state in a step, so a second event on it comes in a step after the first. */
  setNodeState(node: string, state: NodeState): void {
    const changes: Change[] = [{ op: 'set-node-state', node, state }];
    const earlier = this.inActiveStep((change) => change.op === 'set-node-state' && change.node === node);
    if (earlier.length > 0) this.addSteps([{ changes }]);
    else this.add(changes);
  }

  inActiveStep(test: (change: Change) => boolean): Change[] {
    const { steps, active } = this.draft;
    return steps[active]!.changes.filter(test);
  }

  /** Starts again from these steps. `undo` brings the old ones back. */
  replace(steps: readonly Step[]): void {
    this.commit(draftOf(steps));
  }

  /** Takes changes out, and with them any step that they leave empty. */
  remove(changes: readonly Change[]): void {
    if (changes.length === 0) return;
    const gone = new Set(changes);
    const { steps, active } = this.draft;
    const left = steps.flatMap((step) => {
      const kept = step.changes.filter((change) => !gone.has(change));
      return kept.length === 0 && step.changes.length > 0 ? [] : [{ changes: kept }];
    });
    this.commit(draftOf(left, active));
  }

  removeStep(index: number): void {
    const { steps, active } = this.draft;
    this.commit(draftOf(steps.toSpliced(index, 1), index < active ? active - 1 : active));
  }

  showStep(active: number): void {
    this.publish({ draft: { ...this.draft, active } });
  }

  undo(): void {
    const draft = this.past.pop();
    if (draft) this.keep(draft);
  }

  /** Empties the draft for good, once it is applied or its cluster is gone. */
  reset(): void {
    this.past = [];
    this.keep(EMPTY);
  }

  setTentative(tentative: readonly Change[]): void {
    if (tentative.length > 0 || this.state.tentative.length > 0) this.publish({ tentative });
  }

  private get draft(): Draft {
    return this.state.draft;
  }

  private commit(draft: Draft): void {
    this.past = [...this.past, this.draft].slice(-UNDO_DEPTH);
    this.keep(draft);
  }

  private keep(draft: Draft): void {
    this.publish({ draft, canUndo: this.past.length > 0 });
    if (isEmpty(draft)) this.storage.removeItem(this.key);
    else this.storage.setItem(this.key, JSON.stringify(draft.steps));
  }

  private publish(patch: Partial<DraftState>): void {
    this.state = { ...this.state, ...patch };
    for (const listener of this.listeners) listener();
  }
}

function draftOf(steps: readonly Step[], active = Infinity): Draft {
  const draft = { steps: [...steps], active: Math.min(active, steps.length - 1) };
  return isEmpty(draft) ? EMPTY : draft;
}
