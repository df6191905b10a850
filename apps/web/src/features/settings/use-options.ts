import type { ChangeOf, Options, Step } from '@berth/model';
import { isEqual } from 'es-toolkit';
import { changesOf, useDraft, useDraftState } from '../../draft';

type Settings = ChangeOf<'set-options'>['options'];

/**
 * The cluster's options for a form, and a function that drafts a change of some. The values follow at once,
 * without waiting for the preview, and setting one back takes its change out of the draft.
 */
export function useOptions<Shown extends Options>(): [Shown, (settings: Settings) => void] {
  const store = useDraft();
  const { draft, stored } = useDraftState();
  const after = (steps: Step[]): Shown =>
    changesOf(steps).reduce(
      (options, change) => (change.op === 'set-options' ? { ...options, ...change.options } : options),
      stored!.cluster.options as Shown,
    );

  const set = (options: Settings): void => {
    const before = after(draft.steps.slice(0, draft.active));
    const earlier = store.inActiveStep(
      (change) => change.op === 'set-options' && isEqual(Object.keys(change.options), Object.keys(options)),
    );
    if (earlier.length > 0 && isEqual({ ...before, ...options }, before)) store.remove(earlier);
    else store.add([{ op: 'set-options', options }]);
  };
  return [after(draft.steps.slice(0, draft.active + 1)), set];
}
