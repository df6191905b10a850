import { preview, simulate } from '@berth/engine';
import { diffClusters, Refusal } from '@berth/model';
import { NOW, previewWrite } from '@berth/testing';
import fc from 'fast-check';
import { contentOf, invert } from '../src';

/** The cluster after a write, and the write's history entry. */
export function write(cluster, ...changes) {
  const steps = [{ changes }];
  const result = previewWrite(simulate(cluster, NOW), changes);
  const after = result.end.cluster;
  const [diff, { moves }] = [diffClusters(cluster, after), result.steps[0]];
  return { after, entry: contentOf({ kind: 'changes', before: cluster, after, diff, steps, moves }) };
}

/** Within a property, skips the run if the write is refused. */
export function writeIfAllowed(cluster, changes) {
  try {
    return write(cluster, ...changes);
  } catch (error) {
    fc.pre(!(error instanceof Refusal));
    throw error;
  }
}

export function undo(entry, cluster) {
  const inverse = invert(entry, cluster);
  const { end, steps } = preview(simulate(cluster, NOW), inverse, NOW);
  return { ...inverse, cluster: end.cluster, refusedEdits: steps.flatMap((step) => step.refusedEdits) };
}
