import { simulate, type Piece, type Simulation } from '@berth/engine';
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
import { rulesOn } from './reach';
import type { Scope } from './scope';

/** The only nodes that a piece is let onto, and those of them where it is let into the promoted role. */
interface Posting {
  piece: Piece;
  nodes: string[];
  promoted: string[];
}

/**
 * Decides whether any placement of a scope meets what Pacemaker's rules demand. The solver knows nothing of
 * clones, roles, orders or sites, so this forces one placement after another on the engine itself.
 */
export class PlacementTrial {
  private readonly pieces: Piece[];
  private readonly nodes: string[];

  /** A placement in which nothing of the scope is in trouble. */
  readonly result = once((): Placement | Unsolved => this.under(rulesOn(this.pieces, 'demands')));

  constructor(
    private readonly cluster: PacemakerCluster,
    private readonly scope: Scope,
    private readonly context: Context,
  ) {
    this.pieces = scope.reach.piecesWith(scope.members);
    this.nodes = nodesIn(cluster, 'online');
  }

  /** Where there is no such placement: the rules that are the cause. */
  contradiction(): Contradiction {
    const { rules, minimal } = neededRules(rulesOn(this.pieces, 'demands'), (some) => this.under(some));
    const { troubles } = this.force(this.miniature(rules), []).standing();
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
    const { reach } = scope;
    const miniature = this.miniature(rules);
    const [leaders, others] = partition(this.pieces, (piece) => reach.leads(piece));
    const upstream = new Map(this.pieces.map((piece) => [piece, reach.upstream(piece)]));
    const queue = [...sortBy(leaders, [(piece) => upstream.get(piece)!.size]), ...others];

    const search = (postings: Posting[], seen = new Set<string>()): Placement | Unsolved => {
      if (this.context.budget.isSpent) return 'timed-out';
      const state = this.force(miniature, postings);
      const objections = scope.objections(state).filter(({ resource }) => scope.has(resource));
      if (objections.length === 0) return state.placement();
      const posted = postings.flatMap(({ piece }) => piece.resources);
      const outcome = JSON.stringify(posted.map((id) => state.placement()[id]));
      if (seen.size === seen.add(outcome).size) return 'infeasible';

      // Short of room, anything can be in the way. Otherwise only a leader that is still to be posted.
      const open = leaders.filter((leader) => !postings.some(({ piece }) => piece === leader));
      const isFinal = (piece: Piece): boolean => !open.some((leader) => upstream.get(piece)!.has(leader));
      const troubled = reach.piecesWith(objections.map(({ resource }) => resource));
      const next = queue[postings.length];
      if (!next || (!lacksRoom(state.standing().troubles) && troubled.some(isFinal))) return 'infeasible';

      const tried = new Set<string>();
      for (const posting of this.postingsOf(next)) {
        const found = search([...postings, posting], tried);
        if (found !== 'infeasible') return found;
      }
      return 'infeasible';
    };
    return search([]);
  }

  private *postingsOf(piece: Piece): Generator<Posting> {
    for (const nodes of combinations(this.nodes, Math.min(piece.copies, this.nodes.length))) {
      for (const promoted of combinations(nodes, Math.min(piece.promoted, nodes.length)))
        yield { piece, nodes, promoted };
    }
  }

  /** A piece without a posting is drawn to every node, as by a manual move, so that no score keeps it off. */
  private force(miniature: PacemakerCluster, postings: Posting[]): Simulation {
    const pins = this.pieces.flatMap((piece) => {
      const posting = postings.find((one) => one.piece === piece);
      const scores = (role: Role, allowed = this.nodes): ScoredLocation[] =>
        this.nodes.map((node) => ({
          type: 'scored-location',
          id: `${piece.id} ${role} ${node}`,
          enabled: true,
          resource: piece.id,
          role,
          node,
          score: allowed.includes(node) ? INFINITY : -INFINITY,
        }));
      return [
        ...scores('Started', posting?.nodes),
        ...(piece.promoted > 0 ? scores('Promoted', posting?.promoted) : []),
      ];
    });
    return settle(
      simulate({ ...miniature, rules: [...miniature.rules, ...pins] }, this.context.now),
      this.context,
    );
  }

  /** The scope alone, under these rules. The rest of the cluster could only take room away. */
  private miniature(rules: string[]): PacemakerCluster {
    const { cluster } = this;
    // Without a fence device, nothing would be managed.
    const fenceDevice = this.scope.reach.pieces.find(({ isFenceDevice }) => isFenceDevice);
    const kept = new Set([...this.pieces, fenceDevice].flatMap((piece) => piece?.resources ?? []));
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
