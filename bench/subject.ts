import { importFiles } from '@berth/formats';
import { ruleMembers, ruleSchema, type Change, type Cluster, type Rule } from '@berth/model';
import { range } from 'es-toolkit';
import { pacemakerTrap, proxmoxTrap } from './traps';
import { workload, type Kind, type Plan } from './workloads';

const TRAPS = 3;

/** A generated cluster, and requests about it that differ from run to run. */
export class Subject {
  readonly files: Record<string, string>;
  readonly cluster: Cluster;
  private readonly free: string[];

  constructor(
    readonly kind: Kind,
    readonly plan: Plan,
  ) {
    this.files = workload(kind, plan);
    this.cluster = importFiles(this.files).cluster;
    const rules: Rule[] = this.cluster.rules;
    const tied = new Set(rules.flatMap(ruleMembers));
    const ids = this.cluster.resources.map(({ id }) => id).filter((id) => !id.startsWith('everywhere'));
    const untied = ids.filter((id) => !tied.has(id));
    this.free = untied.length > 0 ? untied : ids;
  }

  get size(): string {
    return `${this.plan.nodes} x ${this.plan.resources.toLocaleString('en')}`;
  }

  node(run: number): string {
    return this.cluster.nodes[(run + 1) % this.plan.nodes]!.name;
  }

  resource(run: number): string {
    return this.free[run % this.free.length]!;
  }

  failure(run: number): Change {
    return { op: 'set-node-state', node: this.node(run), state: 'offline' };
  }

  /** Adds pairs of resources, where a failure strands one of each until the other is moved by hand. */
  traps(run: number): Change[] {
    const nodes = [this.node(run), this.node(run + 1)] as const;
    return range(TRAPS).flatMap((i) =>
      (this.kind === 'pacemaker' ? pacemakerTrap : proxmoxTrap)(i, ...nodes),
    );
  }

  newRule(run: number): Change {
    const [resources, node] = [[this.resource(run)], this.node(run)];
    const body =
      this.kind === 'pacemaker'
        ? { type: 'scored-location', resource: resources[0], node, score: 5000 }
        : { type: 'location', resources, nodes: { [node]: 1 } };
    return { op: 'put-rule', rule: ruleSchema.parse({ id: 'added', ...body }) };
  }
}
