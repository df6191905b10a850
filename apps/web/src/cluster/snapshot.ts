import { patchCluster, type ClusterState, type Placement, type StepResult } from '@berth/model';

/** The cluster at one moment: as stored, or after a step of the draft. */
export type Snapshot = Omit<ClusterState, 'name' | 'revision' | 'connected'> & {
  /** The places that differ from `placement`, which is too large to copy for each step. Read both by `placeOf`. */
  changed?: Placement;
};

/** What a preview must include for `advance`. */
export const SNAPSHOT_PARTS = ['diff', 'changed', 'loads', 'ruleStates'] as const;

export function advance(before: Snapshot, result: StepResult): Snapshot {
  const { quorate, troubles, droppedRules, conflicts, unsupported, hazards, assumptions } = result;
  return {
    quorate,
    troubles,
    droppedRules,
    conflicts,
    unsupported,
    hazards,
    assumptions,
    cluster: patchCluster(before.cluster, result.diff!),
    placement: before.placement,
    changed: { ...before.changed, ...result.changed },
    loads: result.loads!,
    ruleStates: result.ruleStates!,
  };
}
