import { simulate, type PlacementUnit, type Simulation } from '@berth/engine';
import {
  compareText,
  INFINITY,
  listOf,
  type PacemakerCluster,
  type Placement,
  type Role,
  type ScoredLocation,
} from '@berth/model';
import { mapValues, once, partition, sortBy } from 'es-toolkit';
import { settle, type Context } from '../context';
import { cannotHold, neededRules, type Contradiction } from '../feasibility/contradiction';
import type { Unsolved } from '../feasibility/solver';
import { nodesIn } from '../nodes';
import { combinations } from '../sets';
import { firstCause, lacksRoom } from '../troubles';
import { rulesOn } from './dependencies';
import type { Scope } from './scope';

/** The only nodes that a unit is let onto, and those of them where it is let into the promoted role. */
interface Pin {
  unit: PlacementUnit;
  nodes: string[];
  promoted: string[];
}

/**
 * Decides whether any placement of a scope meets what Pacemaker's rules demand. The solver knows nothing of
 * clones, roles, orders or sites, so this forces one placement after another on the engine itself.
 */
export class PlacementSearch {
  private readonly units: PlacementUnit[];
  private readonly nodes: string[];

  /** A placement in which nothing of the scope is in trouble. */
  readonly result = once((): Placement | Unsolved => this.under(rulesOn(this.units, 'demands')));

  constructor(
    private readonly cluster: PacemakerCluster,
    private readonly scope: Scope,
    private readonly context: Context,
  ) {
    this.units = scope.dependencies.unitsWith(scope.members);
    this.nodes = nodesIn(cluster, 'online');
  }

  /** Where there is no such placement: the rules that are the cause. */
  contradiction(): Contradiction {
    const { rules, minimal } = neededRules(rulesOn(this.units, 'demands'), (some) => this.under(some));
    const { troubles } = this.force(this.subcluster(rules), []).standing();
    const left = troubles.filter(({ resource }) => this.scope.has(resource));
    const resources = left.map(({ resource }) => resource).sort(compareText);
    const verdict =
      rules.length > 0
        ? `${cannotHold(rules)} on ${listOf(this.nodes)}.`
        : `No rule is in the way of ${listOf(resources, 3)}, and no move helps.`;
    return { rules, minimal, resources, message: `${verdict} ${firstCause(left)}`.trim() };
  }

  private under(rules: string[]): Placement | Unsolved {
    const { scope } = this;
    const { dependencies } = scope;
    const subcluster = this.subcluster(rules);
    const [leaders, others] = partition(this.units, (unit) => dependencies.leads(unit));
    const upstream = new Map(this.units.map((unit) => [unit, dependencies.upstream(unit)]));
    const queue = [...sortBy(leaders, [(unit) => upstream.get(unit)!.size]), ...others];

    const search = (pins: Pin[], seen = new Set<string>()): Placement | Unsolved => {
      if (this.context.budget.isSpent) return 'timed-out';
      const state = this.force(subcluster, pins);
      const objections = scope.objections(state).filter(({ resource }) => scope.has(resource));
      if (objections.length === 0) return state.placement();
      const pinned = pins.flatMap(({ unit }) => unit.resources);
      const outcome = JSON.stringify(pinned.map((id) => state.placement()[id]));
      if (seen.size === seen.add(outcome).size) return 'infeasible';

      // Short of room, anything can be in the way. Otherwise only a leader that is still to be pinned.
      const open = leaders.filter((leader) => !pins.some(({ unit }) => unit === leader));
      const isFinal = (unit: PlacementUnit): boolean =>
        !open.some((leader) => upstream.get(unit)!.has(leader));
      const troubled = dependencies.unitsWith(objections.map(({ resource }) => resource));
      const next = queue[pins.length];
      if (!next || (!lacksRoom(state.standing().troubles) && troubled.some(isFinal))) return 'infeasible';

      const tried = new Set<string>();
      for (const pin of this.pinsOf(next)) {
        const found = search([...pins, pin], tried);
        if (found !== 'infeasible') return found;
      }
      return 'infeasible';
    };
    return search([]);
  }

  private *pinsOf(unit: PlacementUnit): Generator<Pin> {
    for (const nodes of combinations(this.nodes, Math.min(unit.copies, this.nodes.length))) {
      for (const promoted of combinations(nodes, Math.min(unit.promoted, nodes.length)))
        yield { unit, nodes, promoted };
    }
  }

  /** A unit without a pin is drawn to every node, as by a manual move, so that no score keeps it off. */
  private force(subcluster: PacemakerCluster, pins: Pin[]): Simulation {
    const constraints = this.units.flatMap((unit) => {
      const pin = pins.find((one) => one.unit === unit);
      const scores = (role: Role, allowed = this.nodes): ScoredLocation[] =>
        this.nodes.map((node) => ({
          type: 'scored-location',
          id: `${unit.id} ${role} ${node}`,
          enabled: true,
          resource: unit.id,
          role,
          node,
          score: allowed.includes(node) ? INFINITY : -INFINITY,
        }));
      return [
        ...scores('Started', pin?.nodes),
        ...(unit.promoted > 0 ? scores('Promoted', pin?.promoted) : []),
      ];
    });
    return settle(
      simulate({ ...subcluster, rules: [...subcluster.rules, ...constraints] }, this.context.now),
      this.context,
    );
  }

  /** The scope alone, under these rules. The rest of the cluster could only take room away. */
  private subcluster(rules: string[]): PacemakerCluster {
    const { cluster } = this;
    // Without a fence device, nothing would be managed.
    const fenceDevice = this.scope.dependencies.units.find(({ isFenceDevice }) => isFenceDevice);
    const kept = new Set([...this.units, fenceDevice].flatMap((unit) => unit?.resources ?? []));
    const [resources, dropped] = partition(
      cluster.resources,
      ({ id, kind }) => kept.has(id) || kind === 'template',
    );
    const gone = new Set(dropped.map(({ id }) => id));
    const present = (ids: string[]): string[] => ids.filter((id) => !gone.has(id));
    const inForce = new Set(rules);
    return {
      ...cluster,
      options: { ...cluster.options, tags: mapValues(cluster.options.tags, present) },
      resources,
      rules: cluster.rules
        .filter(({ id }) => inForce.has(id))
        .map((rule) => ({
          ...rule,
          sets: rule.sets?.map((set) => ({ ...set, resources: present(set.resources) })),
        })),
    };
  }
}
