import type {
  ChangeOf,
  Group,
  Guest,
  Move,
  ProxmoxCluster,
  ProxmoxNode,
  ProxmoxOptions,
  ProxmoxResource,
  ProxmoxRule,
  RefusedEdit,
} from '@berth/model';
import { ItemList } from '../../item-list';

/** A cluster part-way through the changes of one step. */
export class Draft {
  options!: ProxmoxOptions;
  /** The cluster before these changes. */
  base!: ProxmoxCluster;
  nodes!: ItemList<ProxmoxNode>;
  resources!: ItemList<ProxmoxResource>;
  rules!: ItemList<ProxmoxRule>;
  groups!: ItemList<Group>;
  guests!: ItemList<Guest>;
  readonly moves: ChangeOf<'move-resource'>[] = [];
  readonly failures: ChangeOf<'fail-resource'>[] = [];
  /** Of guests outside HA, which need no manager and so are over already. */
  readonly guestMoves: Move[] = [];
  readonly failedGuestMoves: Move[] = [];
  /** Edits that the manager would pass over. */
  readonly ignoredEdits: RefusedEdit[] = [];
  /** What was edited while `use-location-rules` forbade it, with the value that would allow it. */
  private readonly flagNeeds = new Map<string, boolean>();

  constructor(cluster: ProxmoxCluster) {
    this.replace(cluster);
  }

  replace(cluster: ProxmoxCluster): void {
    this.base = cluster;
    this.options = cluster.options;
    this.nodes = new ItemList('node', cluster.nodes);
    this.resources = new ItemList('resource', cluster.resources, ({ group }) =>
      group === undefined ? [] : [group],
    );
    this.rules = new ItemList('rule', cluster.rules, ({ resources }) => resources);
    this.groups = new ItemList('group', cluster.groups);
    this.guests = new ItemList('guest', cluster.guests);
  }

  toCluster(): ProxmoxCluster {
    return {
      ...this.base,
      options: this.options,
      nodes: this.nodes.toArray(),
      resources: this.resources.toArray(),
      rules: this.rules.toArray(),
      groups: this.groups.toArray(),
      guests: this.guests.toArray(),
    };
  }

  needFlag(value: boolean, what: string): void {
    if (this.options['use-location-rules'] !== value) this.flagNeeds.set(what, value);
  }

  /** A step takes effect as one, so switching the flag later in it allows the edit too. */
  refusedEdits(): RefusedEdit[] {
    const on = this.options['use-location-rules'];
    const advice = on ? 'Use location rules, or turn it off.' : 'Migrate the groups, or turn it on.';
    const forbidden = [...this.flagNeeds]
      .filter(([, needed]) => needed !== on)
      .map(([what]) => ({
        code: on ? 'location-rules-on' : 'location-rules-off',
        message: `${what} cannot be changed while use-location-rules is ${on ? 'on' : 'off'}. ${advice}`,
      }));
    return [...this.ignoredEdits, ...forbidden];
  }
}
