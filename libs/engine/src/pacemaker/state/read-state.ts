import * as because from '../reasons';
import { FailCounts } from './fail-counts';
import { HistoryReader } from './history';
import type { Scene } from './scene';
import type { Unit } from './unit';

/** Reads where everything is active and what has failed. The fail counts are applied with the scores. */
export function readState(scene: Scene): FailCounts {
  const { hosts, policy, cluster } = scene;
  if (!cluster.quorate && policy.noQuorum === 'fence') for (const host of hosts) host.unclean ||= host.online;
  const failCounts = new FailCounts(scene);
  new HistoryReader(scene, failCounts).readAll();
  for (const unit of scene.units) {
    if (unit.migratingTo) arrive(scene, unit);
    if (unit.activities.length > 1 && unit.blueprint.kind === 'primitive') handleMultipleActive(scene, unit);
  }
  return failCounts;
}

/** While it migrates, it is active on both nodes. */
function arrive(scene: Scene, unit: Unit): void {
  const host = unit.migratingTo!;
  if (unit.isActiveOn(host)) return;
  const history = scene.historyOf(unit).find(({ node }) => node === host.name) ?? {
    node: host.name,
    operations: [],
  };
  unit.addActivity({ host, promoted: false, history, pending: true });
}

function handleMultipleActive(scene: Scene, unit: Unit): void {
  const { requires, multipleActive } = unit.blueprint.traits;
  if (requires === 'quorum' || requires === 'nothing') {
    const isClean = ({ host }: Unit['activities'][number]): number => Number(host.online && !host.unclean);
    unit.activities.sort((a, b) => isClean(b) - isClean(a));
  }
  if (!unit.managed) return;
  if (multipleActive === 'stop_only') unit.ban(scene.hosts, because.activeTwice);
  if (multipleActive !== 'block') return;
  const { parent } = unit;
  const blocksGroup =
    parent?.blueprint.kind === 'group' && parent.blueprint.traits.multipleActive === 'block';
  for (const member of blocksGroup ? parent.children : [unit]) member.setBlock(because.activeTwice);
}

/** Decides which nodes can take resources and which get fenced, once nothing more can make one unclean. */
export function settleHosts(scene: Scene): void {
  const { hosts, units, capacityNames: names } = scene;
  const isAnyManaged = units.some(({ managed, blueprint }) => managed && blueprint.kind === 'primitive');

  for (const host of hosts) {
    host.available =
      host.online && !(host.unclean || host.leaving || host.pending || host.standby || host.frozen);
    host.getsFenced = host.unclean && isAnyManaged && scene.canFence(host);
    host.free = names.map((name) => host.capacity(name));
  }
  const available = hosts.filter((host) => host.available);
  scene.leastFree = names.map((_, i) => Math.min(2 ** 30, ...available.map(({ free }) => free[i]!)));
}
