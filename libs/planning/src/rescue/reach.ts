import type { Piece, Simulation } from '@berth/engine';
import { uniq } from 'es-toolkit';

/** Which pieces can decide the fate of which, through rules that the solver has no form for. */
export class Reach {
  readonly pieces: Piece[];
  private readonly byId: Map<string, Piece>;
  private readonly byResource: Map<string, Piece>;
  private readonly followers = new Map<Piece, Piece[]>();

  constructor(private readonly simulation: Simulation) {
    this.pieces = simulation.requirements().pieces();
    this.byId = new Map(this.pieces.map((piece) => [piece.id, piece]));
    this.byResource = new Map(this.pieces.flatMap((piece) => piece.resources.map((id) => [id, piece])));
    for (const piece of this.pieces) this.followers.set(piece, []);
    for (const piece of this.pieces) {
      for (const { on, isDemand, isByNode } of piece.influences) {
        for (const id of isDemand && isByNode ? on : []) this.followers.get(this.byId.get(id)!)!.push(piece);
      }
    }
  }

  piecesWith(resources: readonly string[]): Piece[] {
    return uniq(resources.flatMap((id) => this.byResource.get(id) ?? []));
  }

  /** False for a clone that runs on every node, in the same role. */
  hasChoice({ copies, promoted }: Piece): boolean {
    return promoted > 0 || copies < this.simulation.cluster.nodes.length;
  }

  /** Its choice of nodes decides where others may run. */
  leads(piece: Piece): boolean {
    return this.hasChoice(piece) && this.followers.get(piece)!.length > 0;
  }

  /** The piece, and all that it depends on, directly or not. */
  upstream(piece: Piece): Set<Piece> {
    return spread(piece, (one) => this.neededBy(one));
  }

  /** For each resource: what it depends on, and what would have to go along if any of that moved. */
  tiesAround(resources: readonly string[]): string[][] {
    const placement = this.simulation.placement();
    const neighbours = (piece: Piece): Piece[] => [
      ...this.neededBy(piece),
      ...(this.leads(piece) ? this.followers.get(piece)! : []),
    ];
    return this.piecesWith(resources).map((piece) =>
      [...spread(piece, neighbours)].flatMap((one) => one.resources).filter((id) => id in placement),
    );
  }

  private neededBy({ influences }: Piece): Piece[] {
    return influences.flatMap(({ on }) => on.map((id) => this.byId.get(id)!));
  }
}

function spread(start: Piece, neighbours: (piece: Piece) => Piece[]): Set<Piece> {
  const reached = new Set([start]);
  for (const piece of reached) for (const other of neighbours(piece)) reached.add(other);
  return reached;
}

export function rulesOn(pieces: readonly Piece[], kind: 'demands' | 'wishes'): string[] {
  const influences = pieces.flatMap((piece) => piece.influences);
  const demands = new Set(influences.flatMap(({ rule, isDemand }) => (isDemand ? (rule ?? []) : [])));
  if (kind === 'demands') return [...demands];
  return uniq(influences.flatMap(({ rule }) => rule ?? [])).filter((id) => !demands.has(id));
}
