import { Random } from './random';

export type Shape = 'mixed' | 'one-huge-rule' | 'rule-each' | 'chains' | 'clones';

export interface Plan {
  nodes: number;
  resources: number;
  seed: number;
  shape?: Shape;
}

export interface Service {
  number: number;
  node: string;
  cpus: number;
  gib: number;
}

export type Tie =
  | { id: string; kind: 'location'; members: Service[]; strict: boolean; priorities: Record<string, number> }
  | { id: string; kind: 'together' | 'separate'; members: Service[] };

const CHAIN_LENGTH = 100;
const MIXED_KINDS = ['free', 'free', 'free', 'free', 'location', 'together', 'separate'] as const;

/** Services and rules for either manager, placed so that the rules already hold. */
export class Layout {
  readonly names: string[];
  readonly services: Service[] = [];
  readonly ties: Tie[] = [];
  /** Services that run on every node. Only Pacemaker has them. */
  readonly clones: number;
  private readonly random: Random;

  constructor({ nodes, resources, seed, shape = 'mixed' }: Plan) {
    this.random = new Random(seed);
    this.names = Array.from({ length: nodes }, (_, i) => `node${String(i + 1).padStart(3, '0')}`);
    this.clones = shape === 'clones' ? Math.floor(resources / nodes / 2) : 0;
    const wanted = resources - this.clones * nodes;
    while (this.services.length < wanted) this.grow(shape, wanted - this.services.length);
  }

  private grow(shape: Shape, room: number): void {
    const { random, names } = this;
    if (shape === 'one-huge-rule') {
      const members = Array.from({ length: room }, () => this.add(random.pick(names)));
      const priorities = Object.fromEntries(names.map((name) => [name, 1]));
      this.ties.push({ id: 'everything', kind: 'location', members, strict: true, priorities });
    } else if (shape === 'rule-each') {
      this.addLocation(() => 1);
    } else if (shape === 'chains') {
      const members = this.addOn(random.pick(names), Math.min(room, CHAIN_LENGTH));
      for (let i = 1; i < members.length; i++) this.tie('together', members.slice(i - 1, i + 1));
    } else {
      this.growMixed(room < 4 ? 'free' : random.pick(MIXED_KINDS));
    }
  }

  private growMixed(kind: (typeof MIXED_KINDS)[number]): void {
    const { random, names } = this;
    if (kind === 'free') this.add(random.pick(names));
    if (kind === 'location') this.addLocation(() => random.int(1, 4));
    if (kind === 'together') {
      const count = random.int(2, 3);
      this.tie(kind, this.addOn(random.pick(names), count));
    }
    if (kind === 'separate') {
      const hosts = random.sample(names, names.length > 3 ? random.int(2, 3) : 2);
      this.tie(
        kind,
        hosts.map((host) => this.add(host)),
      );
    }
  }

  private addLocation(count: () => number): void {
    const hosts = this.random.sample(this.names, 3);
    this.ties.push({
      id: `location-${this.ties.length + 1}`,
      kind: 'location',
      members: this.addOn(hosts[0]!, count()),
      strict: this.random.chance(0.3),
      priorities: Object.fromEntries(hosts.map((name, i) => [name, hosts.length - i])),
    });
  }

  private tie(kind: 'together' | 'separate', members: Service[]): void {
    this.ties.push({ id: `${kind}-${this.ties.length + 1}`, kind, members });
  }

  private addOn(node: string, count: number): Service[] {
    return Array.from({ length: count }, () => this.add(node));
  }

  private add(node: string): Service {
    const [cpus, gib] = [this.random.pick([1, 2, 2, 4, 8]), this.random.pick([1, 2, 4, 4, 8, 16])];
    const service = { number: 100 + this.services.length, node, cpus, gib };
    this.services.push(service);
    return service;
  }
}
