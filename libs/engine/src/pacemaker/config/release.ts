/**
 * Where older releases of Pacemaker place differently. 2.1.7 and later place as 3.0 does. Each difference was found by
 * comparing with crm_simulate of that release.
 */
export interface Release {
  name: string | undefined;
  /** It is older than any that Berth has been compared with. */
  isUntested: boolean;
  /** Up to 2.1.6: a clone with an instance for every node passes only some of its colocations on to them. */
  filtersCloneColocations: boolean;
  /** Up to 2.1.6: an instance stays only if its node is the very best that is left. */
  keepsOnlyOnBestNode: boolean;
  /** Up to 2.1.5: mandatory colocations do not come first, and members do not share theirs with their group. */
  hasPlainColocationLists: boolean;
  /** Up to 2.1.5: along a chain of colocations only the sign carries on, and a dependent never pushes a primary away. */
  mergesBySign: boolean;
}

/** `dc-version` reads like 2.1.5-a3f44794f94. Without one, the release is taken to be the latest. */
export function readRelease(dcVersion: string | undefined): Release {
  const [name, major, minor, patch] = /^(\d+)\.(\d+)\.(\d+)/.exec(dcVersion ?? '') ?? [];
  const order = name ? (Number(major) - 2 || Number(minor) - 1) * 1000 + Number(patch) : Infinity;
  return {
    name,
    isUntested: order < 5,
    filtersCloneColocations: order <= 6,
    keepsOnlyOnBestNode: order <= 6,
    hasPlainColocationLists: order <= 5,
    mergesBySign: order <= 5,
  };
}
