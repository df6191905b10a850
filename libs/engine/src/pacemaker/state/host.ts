import { INFINITY, parseBoolean, type NodeStatus, type PacemakerNode, type Values } from '@berth/model';
import type { Clock } from '../conditions/clock';
import { resolveBlocks } from '../config/blocks';
import { parseAmount } from '../config/definitions';
import type { ClusterProperties } from '../config/properties';
import { entry } from '../entry';

/** A node during one run. */
export class Host {
  readonly name: string;
  /** Its place among the nodes by name. */
  nameRank = 0;
  online = false;
  unclean = false;
  pending = false;
  readonly leaving: boolean;
  standby: boolean;
  /** Pacemaker's own maintenance mode, which leaves resources where they are. */
  readonly inMaintenance: boolean;
  /** These two are final once the history has been read, since a failure can take a node away. */
  available: boolean;
  getsFenced = false;
  readonly capacities: Values;
  /** What is left of each capacity, and how many primitives have been assigned here. */
  free: number[] = [];
  load = 0;
  private readonly permanent: Values;

  constructor(
    readonly index: number,
    readonly node: PacemakerNode,
    private readonly properties: ClusterProperties,
    clock: Clock,
    private readonly isDc: boolean,
  ) {
    const { status, blocks } = node;
    this.name = node.name;
    this.permanent = node.attributes;
    const facts = { clock, attribute: (name: string) => this.attribute(name) };
    this.permanent = resolveBlocks('attributes', [{ values: node.attributes, blocks }], facts);
    this.capacities = {
      ...status?.utilization,
      ...resolveBlocks('utilization', [{ values: node.utilization, blocks }], facts),
    };
    this.leaving = status !== null && (this.attribute('shutdown') ?? '0') !== '0';
    this.standby = parseBoolean(this.attribute('standby')) === true;
    this.inMaintenance = parseBoolean(this.attribute('maintenance')) === true;

    if (node.type !== 'remote') this.readStatus(status, clock);
    this.available = this.isUsable;
  }

  get isUsable(): boolean {
    return (
      this.online && !(this.unclean || this.leaving || this.pending || this.standby || this.inMaintenance)
    );
  }

  get baseScore(): number {
    return this.online && !this.leaving ? (this.node.score ?? 0) : -INFINITY;
  }

  attribute(name: string): string | undefined {
    switch (name) {
      case '#uname':
        return this.name;
      case '#id':
        return this.node.cibId;
      case '#kind':
        return this.node.type === 'remote' ? 'remote' : 'cluster';
      case '#is_dc':
        return String(this.isDc);
      case '#cluster-name':
        return this.properties.clusterName;
      case '#site-name':
        return this.attribute('site-name') ?? this.properties.clusterName;
      default:
        return entry(this.node.status?.attributes, name) ?? entry(this.permanent, name);
    }
  }

  attributeNames(): string[] {
    return Object.keys({ ...this.permanent, ...this.node.status?.attributes });
  }

  capacity(name: string): number {
    return parseAmount(entry(this.capacities, name));
  }

  private readStatus(status: NodeStatus | null, clock: Clock): void {
    const { properties } = this;
    if (!status) this.unclean = properties.fencing && properties.startupFencing;
    else if (properties.fencing) this.readFencedStatus(status, clock);
    else {
      this.online = status.member === true && status.alive && status.join === 'member';
      this.unclean = status.member === true && !status.alive && !this.leaving && status.expected === 'member';
    }
  }

  private readFencedStatus(
    { member, memberSince, alive, join, expected = 'down' }: NodeStatus,
    clock: Clock,
  ): void {
    const terminate = this.attribute('terminate');
    this.online = member === true;
    if (this.leaving) this.online = alive;
    else if (member === undefined || join === 'banned') this.unclean = true;
    else if (parseBoolean(terminate) ?? Number(terminate) > 0)
      this.unclean = member || alive || join !== 'down';
    else if (expected === 'down') {
      const { pendingTimeout } = this.properties;
      const canTimeOut = !alive && pendingTimeout > 0 && memberSince !== undefined;
      this.unclean = canTimeOut && clock.hasReached(memberSince * 1000 + pendingTimeout);
      this.pending = !this.unclean && (member || alive);
    } else if (!member || !alive) this.unclean = true;
    else this.pending = join === 'pending' || join === 'down';
  }
}
