import type { ChangeOf, Options } from '@berth/model';
import { isEqual } from 'es-toolkit';
import { useDraft, useDraftState } from '../../draft';
import { useCluster } from '../../cluster';

type Settings = ChangeOf<'set-options'>['options'];

/**
 * The cluster's options for a form, and a function that drafts a change of some. The values follow at once,
 * without waiting for the preview, and setting one back takes its change out of the draft.
 */
export function useOptions<Shown extends Options>(previewed: Shown): [Shown, (settings: Settings) => void] {
  const store = useDraft();
  const { draft } = useDraftState();
  const before = useCluster().before.cluster.options;
  const drafted = draft.steps[draft.active]!.changes.filter((change) => change.op === 'set-options');

  const set = (options: Settings): void => {
    const names = Object.keys(options);
    const earlier = drafted.filter((change) => isEqual(Object.keys(change.options), names));
    if (earlier.length > 0 && isEqual({ ...before, ...options }, before)) store.remove(earlier);
    else store.add([{ op: 'set-options', options }]);
  };
  return [drafted.reduce((shown, change) => ({ ...shown, ...change.options }), previewed), set];
}
