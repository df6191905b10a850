import type { ClusterNode, Guest, Move, NodeLoad, Place, Resource, StepResult, Trouble } from '@berth/model';
import { difference } from 'es-toolkit';
import { asProxmox, findResource, placeOf, type Snapshot } from '../../cluster';
import { remarkOn, type Remark } from './remarks';

/** A resource on one node. A Pacemaker clone has one on each of its nodes. */
export interface Chip {
  resource: Resource;
  state: Place['state'];
  /** The group or clone that a Pacemaker resource is in. */
  family: Resource | undefined;
  promoted?: boolean;
  /** What the shown step does to it on this node. */
  change?: {
    kind: 'arriving' | 'leaving' | 'returning' | 'starting' | 'stopping' | 'promoted' | 'demoted';
    /** The other end of a move. */
    node?: string;
    action?: Move['action'];
  };
  trouble?: Trouble['kind'];
  remark?: Remark;
}

export interface Card {
  node: ClusterNode;
  load: NodeLoad | undefined;
  loadBefore: NodeLoad | undefined;
  /** What is in trouble or changes comes first, since a full card shows only its first chips. */
  chips: Chip[];
  arriving: number;
  leaving: number;
  guests: Guest[];
}

export interface BoardLayout {
  cards: Card[];
  /** Pacemaker's resources that run nowhere. */
  unplaced: Chip[];
}

export function layOut(before: Snapshot, after: Snapshot, result: StepResult | undefined): BoardLayout {
  const cards = new Map(after.cluster.nodes.map((node) => [node.name, blankCard(node, before, after)]));
  const unplaced: Chip[] = [];
  const troubles = new Map(after.troubles.map((trouble) => [trouble.resource, trouble]));
  const failedMoves = new Map(result?.failedMoves?.map((move) => [move.resource, move]));
  const moves = new Map<string, Move[]>();
  for (const move of result?.moves ?? [])
    moves.set(move.resource, [...(moves.get(move.resource) ?? []), move]);

  for (const resource of after.cluster.resources) {
    const place = placeOf(after, resource.id);
    if (!place) continue;
    const { state, nodes, promoted } = place;
    const family =
      'parent' in resource && resource.parent ? findResource(after.cluster, resource.parent) : undefined;
    const was = placeOf(before, resource.id);
    const own = moves.get(resource.id);
    const trouble = troubles.get(resource.id);
    const isUntouched = was === place && !own;
    const failedMove = failedMoves.get(resource.id);
    const remark = (trouble ?? own ?? failedMove) && remarkOn(trouble, own ?? [], failedMove);

    for (const node of nodes) {
      cards.get(node)?.chips.push({
        resource,
        family,
        state,
        promoted: promoted?.includes(node),
        change: isUntouched ? undefined : changeOn(node, was, place, own ?? []),
        trouble: nodes.length === 1 || trouble?.node === node ? trouble?.kind : undefined,
        remark: nodes.length === 1 ? remark : undefined,
      });
    }
    if (nodes.length === 0) unplaced.push({ resource, family, state, trouble: trouble?.kind });
    if (isUntouched) continue;
    for (const node of difference(was?.nodes ?? [], nodes))
      cards.get(node)?.chips.push({ resource, family, state, change: departure(node, place, own ?? []) });
  }

  for (const guest of asProxmox(after.cluster)?.guests ?? []) cards.get(guest.node)?.guests.push(guest);
  for (const card of cards.values()) {
    card.chips.sort((a, b) => urgency(b) - urgency(a));
    card.arriving = card.chips.filter(({ change }) => change?.kind === 'arriving').length;
    card.leaving = card.chips.filter(({ change }) => change?.kind === 'leaving').length;
  }
  return { cards: [...cards.values()], unplaced: unplaced.sort((a, b) => urgency(b) - urgency(a)) };
}

function blankCard(node: ClusterNode, before: Snapshot, after: Snapshot): Card {
  const [loadBefore, load] = [before, after].map(({ loads }) => loads.find((one) => one.node === node.name));
  return { node, load, loadBefore, chips: [], arriving: 0, leaving: 0, guests: [] };
}

function changeOn(node: string, was: Place | undefined, place: Place, moves: Move[]): Chip['change'] {
  const arrival = moves.findLast(({ to }) => to === node);
  const wasHere = was?.nodes.includes(node) ?? false;
  if (arrival) {
    const from = was?.nodes.length === 1 && !wasHere ? was.nodes[0] : arrival.from;
    return { kind: wasHere ? 'returning' : 'arriving', node: from, action: harshest(arrival, moves, place) };
  }
  const [wasPromoted, isPromoted] = [was, place].map((one) => one?.promoted?.includes(node) ?? false);
  const [ran, runs] = [wasHere && was?.state === 'running', place.state === 'running'];
  if (runs && !ran && was?.state !== 'ignored') return { kind: 'starting' };
  if (wasPromoted !== isPromoted) return { kind: isPromoted ? 'promoted' : 'demoted' };
  return ran && place.state === 'stopped' ? { kind: 'stopping' } : undefined;
}

function departure(node: string, place: Place, moves: Move[]): Chip['change'] {
  const move = moves.find(({ from }) => from === node);
  if (!move) return { kind: 'stopping' };
  return { kind: 'leaving', node: place.nodes.length === 1 ? place.nodes[0] : move.to, action: move.action };
}

/** A resource that is recovered and then migrated on has still restarted. */
function harshest(arrival: Move, moves: Move[], { nodes }: Place): Move['action'] {
  const restart =
    nodes.length === 1 && moves.find(({ action }) => action === 'recover' || action === 'relocate');
  return (restart || arrival).action;
}

function urgency({ trouble, change, remark }: Chip): number {
  return trouble || remark?.tone === 'bad' ? 3 : !change ? 0 : change.kind === 'leaving' ? 1 : 2;
}
