import { INFINITY, parseBoolean, parseDuration, parseScore, type PacemakerCluster } from '@berth/model';
import type { Clock } from '../conditions/clock';
import { resolveBlocks } from './blocks';
import { readRelease, type Release } from './release';

/** The cluster options that bear on placement. */
export interface ClusterProperties {
  symmetric: boolean;
  fencing: boolean;
  startupFencing: boolean;
  watchdog: boolean;
  noQuorum: 'stop' | 'freeze' | 'ignore' | 'demote' | 'fence';
  strategy: 'default' | 'utilization' | 'balanced' | 'minimal';
  maintenance: boolean;
  stopAll: boolean;
  stopOrphans: boolean;
  probes: boolean;
  shutdownLock: boolean;
  /** Milliseconds, like the next. 0 means no limit. */
  shutdownLockLimit: number;
  pendingTimeout: number;
  /** The score of each colour, and what every node starts from. Undefined if health is ignored. */
  health: { red: number; yellow: number; green: number; base: number } | undefined;
  clusterName: string | undefined;
  release: Release;
}

export function readProperties({ options, kept }: PacemakerCluster, clock: Clock): ClusterProperties {
  const values = resolveBlocks('properties', [{ values: options.properties, blocks: options.blocks }], {
    clock,
  });
  const flag = (usual: boolean, ...names: string[]): boolean =>
    names.map((name) => parseBoolean(values[name])).find((value) => value !== undefined) ?? usual;
  const choice = <Word extends string>(name: string, words: Word[]): Word =>
    words.find((word) => word === values[name]?.toLowerCase()) ?? words[0]!;

  const fencing = flag(true, 'fencing-enabled', 'stonith-enabled');
  const noQuorum = choice('no-quorum-policy', ['stop', 'freeze', 'ignore', 'demote', 'fence', 'suicide']);
  const panics = fencing && parseBoolean(kept.cib?.attributes?.['no-quorum-panic']);
  const colour = (name: string, usual: number): number => parseScore(values[`node-health-${name}`]) ?? usual;
  const custom = {
    red: colour('red', -INFINITY),
    yellow: colour('yellow', 0),
    green: colour('green', 0),
    base: 0,
  };
  const health = {
    none: undefined,
    'migrate-on-red': { red: -INFINITY, yellow: 0, green: 0, base: 0 },
    'only-green': { red: -INFINITY, yellow: -INFINITY, green: 0, base: 0 },
    progressive: { ...custom, base: colour('base', 0) },
    custom,
  };
  return {
    symmetric: flag(true, 'symmetric-cluster'),
    fencing,
    startupFencing: flag(true, 'startup-fencing'),
    watchdog: flag(false, 'have-watchdog'),
    noQuorum: noQuorum === 'fence' || noQuorum === 'suicide' ? (panics ? 'fence' : 'stop') : noQuorum,
    strategy: choice('placement-strategy', ['default', 'utilization', 'balanced', 'minimal']),
    maintenance: flag(false, 'maintenance-mode'),
    stopAll: flag(false, 'stop-all-resources'),
    stopOrphans: flag(true, 'stop-removed-resources', 'stop-orphan-resources'),
    probes: flag(true, 'enable-startup-probes'),
    shutdownLock: flag(false, 'shutdown-lock'),
    shutdownLockLimit: parseDuration(values['shutdown-lock-limit']) ?? 0,
    pendingTimeout: parseDuration(values['node-pending-timeout']) ?? 0,
    health: health[choice('node-health-strategy', Object.keys(health) as (keyof typeof health)[])],
    clusterName: values['cluster-name'],
    release: readRelease(values['dc-version']),
  };
}
