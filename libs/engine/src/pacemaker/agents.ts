import {
  formatScore,
  listOf,
  parseScore,
  type Assumption,
  type PacemakerCluster,
  type PacemakerResource,
} from '@berth/model';
import { withEntry } from '../settings';
import { promotionAttributes } from './assign/promotion';
import { entry } from './entry';
import type { Run, Scheduler } from './scheduler';
import type { Host } from './state/host';
import type { Resource } from './state/resource';

type PromotionScores = NonNullable<PacemakerResource['promotionScores']>;

/** What ocf:pacemaker:Stateful sets when it is promoted. Unpromoted, it sets half of that. */
const USUAL_SCORE = 10;

/**
 * The agents of promotable clones during one step. An instance that starts or changes its role gets the score
 * seen for that role in this cluster, and one that stops loses its score. A negative score is never lifted.
 */
export class Agents {
  /** By the id of the primitive. */
  private readonly seen = new Map<string, PromotionScores>();
  /** By the id of the primitive, then by node: the last score that it was supposed to set. */
  private readonly supposed = new Map<string, Map<string, number>>();

  constructor(private readonly before: Scheduler) {
    for (const id of before.config.promotable) this.observe(id);
  }

  private observe(id: string): void {
    const copies = this.before.copiesOf(id);
    const stored = this.before.cluster.resources[copies[0]!.spec.definition.position]!.promotionScores;
    const scores = { ...stored, unpromoted: { ...stored?.unpromoted } };
    for (const copy of copies) {
      for (const { host, promoted } of copy.activities) {
        const name = attributeOf(copy, host);
        const score = parseScore(entry(host.node.status?.attributes, name));
        if (score === undefined) continue;
        if (promoted) scores.promoted = score;
        else scores.unpromoted = { ...scores.unpromoted, [host.name]: score };
      }
    }
    if (scores.promoted !== undefined || Object.keys(scores.unpromoted).length > 0) this.seen.set(id, scores);
  }

  /** The cluster with the scores that the actions of a run lead to. It is the same one if none changes. */
  setScores(run: Run, cluster: PacemakerCluster): PacemakerCluster {
    let { nodes } = cluster;
    const set = (resource: Resource, host: Host, score: number | undefined): void => {
      const [node, name] = [nodes[host.index]!, attributeOf(resource, host)];
      const present = parseScore(entry(node.status?.attributes, name));
      if (!node.status || present === score || (present ?? 0) < 0 || isPermanent(resource, host)) return;
      const attributes = withEntry(
        node.status.attributes,
        name,
        score === undefined ? null : formatScore(score),
      );
      nodes = nodes.with(host.index, { ...node, status: { ...node.status, attributes } });
      const { name: id } = resource.spec;
      if (score !== undefined)
        this.supposed.set(id, (this.supposed.get(id) ?? new Map<string, number>()).set(host.name, score));
    };
    const acting = run.actions.filter(
      ({ resource }) => resource.spec.cloning?.promotable && this.setsScores(run, resource),
    );
    for (const { resource, demotes, stops } of acting) {
      for (const activity of demotes)
        if (!stops.includes(activity))
          set(resource, activity.host, this.unpromotedScore(resource, activity.host));
      for (const { host } of stops) set(resource, host, undefined);
    }
    for (const { resource, start, promotes } of acting) {
      if (promotes) set(resource, resource.assigned!, this.promotedScore(resource));
      else if (start) set(resource, start, this.unpromotedScore(resource, start));
    }
    return nodes === cluster.nodes ? cluster : { ...cluster, nodes };
  }

  /** Scores vanish with their instances, so what has been seen is kept with each primitive whose history changes. */
  remember(cluster: PacemakerCluster): PacemakerCluster {
    const { cluster: earlier, config } = this.before;
    const isChanged = ({ id, history }: PacemakerResource): boolean =>
      this.seen.has(id) &&
      history !== earlier.resources[config.catalog.copies.get(id)![0]!.definition.position]!.history;
    if (this.seen.size === 0 || !cluster.resources.some(isChanged)) return cluster;
    const resources = cluster.resources.map((resource) =>
      isChanged(resource) ? { ...resource, promotionScores: this.seen.get(resource.id) } : resource,
    );
    return { ...cluster, resources };
  }

  assumptions(): Assumption[] {
    return Array.from(this.supposed, ([id, byNode]) => {
      const scores = listOf(Array.from(byNode, ([node, score]) => `${formatScore(score)} on ${node}`));
      const origin = this.seen.has(id)
        ? 'going by the scores seen in this cluster'
        : 'since the cluster shows none';
      const message = `Berth supposes that the agent of ${id} sets a promotion score of ${scores}, ${origin}.`;
      return { code: 'promotion-score', message, unchecked: false };
    });
  }

  /**
   * In a group, the members that have been seen with a score. If none has, the first, unless the scores are
   * permanent attributes, which someone other than the agent sets.
   */
  private setsScores({ hosts }: Run, resource: Resource): boolean {
    const members = resource.parent?.spec.kind === 'group' ? resource.parent.children : [resource];
    if (members.some(({ spec }) => this.seen.has(spec.name))) return this.seen.has(resource.spec.name);
    return (
      resource === members[0] && !members.some((member) => hosts.some((host) => isPermanent(member, host)))
    );
  }

  private promotedScore({ spec }: Resource): number {
    const { promoted, unpromoted = {} } = this.seen.get(spec.name) ?? {};
    if (promoted !== undefined && promoted >= 0) return promoted;
    return 2 * Math.max(0, ...Object.values(unpromoted)) || USUAL_SCORE;
  }

  /** Another node's negative score says that its own copy is out of date, and nothing about this one. */
  private unpromotedScore(resource: Resource, host: Host): number {
    const { unpromoted = {} } = this.seen.get(resource.spec.name) ?? {};
    const best = Math.max(...Object.values(unpromoted));
    return entry(unpromoted, host.name) ?? (best >= 0 ? best : Math.floor(this.promotedScore(resource) / 2));
  }
}

/** The attribute that holds the score already, or else the one that an agent would make. */
function attributeOf(resource: Resource, host: Host): string {
  const names = promotionAttributes(resource);
  return names.find((name) => host.attribute(name) !== undefined) ?? names.at(-1)!;
}

function isPermanent(resource: Resource, host: Host): boolean {
  const name = attributeOf(resource, host);
  return host.attribute(name) !== undefined && entry(host.node.status?.attributes, name) === undefined;
}
