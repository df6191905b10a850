import type { Simulation } from '@berth/engine';
import { listOf, type ChangeOf, type NodeState, type Prediction } from '@berth/model';
import { groupBy } from 'es-toolkit';
import { forecastOf, judge, nodeStates, type Forecast, type Judgement } from './judge';

export type NewPrediction = Pick<Prediction, 'cause' | 'summary'> & { forecast: Forecast };

/** What to check against a new state of the live cluster. */
export interface Watch {
  open?: { id: string; forecast: Forecast; ageMs: number };
  /** Of the write that has just been sent. */
  expected?: NewPrediction;
}

export interface Observation {
  judged?: Judgement & { id: string };
  /** Oldest first, and without those in which no resource is to change. */
  opened: (NewPrediction & Judgement)[];
}

/** Judges the open prediction, and makes one if a node has changed its state. */
export function observe(known: Simulation, live: Simulation, { open, expected }: Watch): Observation {
  const opened = [predictNodeChanges(known, live), expected]
    .flatMap((prediction) => (prediction ? { ...prediction, ...judge(prediction.forecast, live, 0) } : []))
    .filter(({ outcomes }) => outcomes.length > 0);
  return { judged: open && { id: open.id, ...judge(open.forecast, live, open.ageMs) }, opened };
}

/** The preview that Berth would have given for these node changes, from the last state before them. */
function predictNodeChanges(known: Simulation, live: Simulation): NewPrediction | undefined {
  const before = new Map(Object.entries(nodeStates(known)));
  const changes = live.cluster.nodes
    .filter(({ name, state }) => (before.get(name) ?? state) !== state)
    .map(({ name, state }): ChangeOf<'set-node-state'> => ({ op: 'set-node-state', node: name, state }));
  if (changes.length === 0) return undefined;
  const events = groupBy(changes, ({ node, state }) => eventOf(before.get(node), state));
  return {
    cause: changes.some(({ state }) => state === 'offline') ? 'failover' : 'node-change',
    summary: Object.entries(events)
      .map(([event, group]) => `${listOf(group.map(({ node }) => node))} ${event}`)
      .join('; '),
    forecast: forecastOf(known, known.step(changes, { now: new Date() }).next),
  };
}

function eventOf(before: NodeState | undefined, after: NodeState): string {
  if (after === 'online') return before === 'offline' ? 'came back' : 'left maintenance';
  return after === 'offline' ? 'failed' : 'entered maintenance';
}
