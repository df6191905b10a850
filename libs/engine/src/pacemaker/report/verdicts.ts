import { INFINITY, Refusal, type Verdict, type Reason, type ScorePart, type Scores } from '@berth/model';
import * as because from '../reasons';
import { Scheduler, type Run } from '../scheduler';
import { ABSENT, addScores } from '../score-table';
import type { ClusterState } from '../state/cluster-state';
import type { Host } from '../state/host';
import type { Resource, ScoreEntry } from '../state/resource';

export function scoreOn({ reported, table }: Resource, { index }: Host): number | null {
  const score = (reported ?? table)[index]!;
  return score === ABSENT ? null : score;
}

export function allScores(deciding: Run): Scores {
  const { cluster, config, now, baseline, skippedScores } = deciding;
  const run =
    baseline || skippedScores
      ? Scheduler.read(cluster, config, now, { allScores: true }).decided()
      : deciding;
  if (run.isExhausted && !deciding.isExhausted) {
    throw new Refusal(
      'past-limit',
      'The colocation chains are too long to list every score. Ask for one resource.',
    );
  }
  const scores: Scores = {};
  for (const { id, kind } of run.cluster.resources) {
    const resources = kind === 'primitive' ? run.copiesOf(id) : [];
    if (resources.length === 0) continue;
    const row: Scores[string] = (scores[id] = {});
    for (const host of run.hosts) {
      const score = scoreOn(instanceFor(resources, host), host);
      if (score !== null) row[host.name] = score;
    }
  }
  return scores;
}

export function partsOn({ scoreLog = [], reportedEntries = Infinity }: Resource, host: Host): ScorePart[] {
  const isPart = (entry: ScoreEntry, i: number): boolean =>
    entry.host === host && entry.value !== 0 && i < reportedEntries;
  return scoreLog.filter(isPart).map(({ value, why }) => ({ ...why(host), value }));
}

/** Why a primitive cannot run on a node. Empty if it can. */
export function refusalsOn(run: Run, resource: Resource, host: Host): Reason[] {
  if (!host.available && resource.assigned !== host) return [because.unavailable(host)];
  const score = resource.table[host.index]!;
  const obstacle = run.flags.obstacle(resource);
  if (resource.assigned === host) return obstacle ? [obstacle(host)] : [];
  if (resource.block) return [resource.block(host)];
  if (!resource.managed) {
    const lacksFenceDevice = resource.spec.options.managed && !resource.isActive;
    return [lacksFenceDevice ? because.noFenceDevice(host) : because.unmanaged(host)];
  }
  if (run.properties.stopAll) return [because.stopAll(host)];
  if (score === ABSENT) return [because.optIn(host)];
  if (score >= 0) return obstacle ? [obstacle(host)] : [];
  const losses = (resource.scoreLog ?? []).filter((entry) => entry.host === host && entry.value < 0);
  const bans = losses.filter(({ value }) => value === score);
  return (bans.length > 0 ? bans : losses).map(({ why }) => withCause(run, resource, host, why(host)));
}

/** A colocation only passes on what keeps some other resource off the node, so it says that too. */
function withCause(run: Run, resource: Resource, host: Host, reason: Reason): Reason {
  if (reason.code !== 'together' && reason.code !== 'inherited') return reason;
  const bans = resource.basis.bans?.filter((ban) => ban.host === host && ban.resource !== resource) ?? [];
  const together = bans.length > 0 ? mustRunWith(run, resource) : undefined;
  const ban = bans.findLast((one) => together!.has(one.resource.top));
  if (!ban) return reason;
  const { name } = ban.resource.spec;
  const { message } = ban.why(host);
  return {
    ...reason,
    message: `${reason.message} ${message.includes(`${name} `) ? message : `For ${name}: ${message}`}`,
  };
}

/** The top-level resources that mandatory colocations let bear on this one, itself included. */
function mustRunWith(run: Run, start: Resource): Set<Resource> {
  const tops = new Set([start.top]);
  for (const top of tops) {
    for (const { spec } of [top, ...top.children]) {
      for (const { score, primary } of spec.ownToPrimaries)
        if (score === INFINITY) tops.add(run.resource(primary.top));
      for (const { score, dependent, influence } of spec.ownToDependents)
        if (score === INFINITY && influence) tops.add(run.resource(dependent.top));
    }
  }
  return tops;
}

/** The score for promoting the instance on a node, in parts that add up. */
export function promotionOn(run: Run, primitive: Resource, host: Host): Verdict['promotion'] {
  const instance = primitive.parent?.spec.kind === 'group' ? primitive.parent : primitive;
  const { promotionPriority: score, promotionLog = [], nextRole } = instance;
  if (score === undefined || instance.host !== host) return undefined;
  const parts = promotionLog
    .filter(({ value }) => value !== 0)
    .map(({ value, why }) => ({ ...why(host), value }));
  const sum = parts.reduce((total, { value }) => addScores(total, value), 0);
  const chosen = nextRole === 'Promoted' && run.flags.can(instance, 'promote');
  if (sum === score) return { score, chosen, parts };
  // No number can make up for INFINITY, so such parts give way to the one that says what happened.
  const finite = parts.filter(({ value }) => Math.abs(value) < INFINITY);
  const rest = score - finite.reduce((total, { value }) => total + value, 0);
  return {
    score,
    chosen,
    parts: [
      ...finite,
      { ...because.promotionLimits(host), value: Math.abs(score) < INFINITY ? rest : score },
    ],
  };
}

/** Why it cannot run on each node. */
export function refusalsOf(run: Run, resources: Resource[]): Reason[][] {
  return run.hosts.map((host) => refusalsOn(run, instanceFor(resources, host), host));
}

/** The primitive that speaks for a resource in each instance: itself, or the first member. */
export function firstPrimitives(state: ClusterState, id: string): Resource[] {
  return state
    .copiesOf(id)
    .flatMap((resource) => (resource.spec.kind === 'clone' ? resource.children : resource))
    .map((resource) => resource.children[0] ?? resource);
}

/** For a clone, a node is judged by the instance that got it, or else by one that got none. */
export function instanceFor(resources: Resource[], host: Host): Resource {
  if (resources.length === 1) return resources[0]!;
  return (
    resources.find(({ assigned }) => assigned === host) ??
    resources.find(({ assigned }) => !assigned) ??
    resources.at(-1)!
  );
}
