import {
  ruleMembers,
  unknown,
  type Assumption,
  type Change,
  type Explanation,
  type MoveOption,
  type NodeLoad,
  type Outcome,
  type PacemakerCluster,
  type Placement,
  type RefusedMove,
  type RuleState,
  type Scores,
} from '@berth/model';
import { once, uniqBy } from 'es-toolkit';
import type { Requirements } from '../requirements';
import type { Simulation, Standing, StepOptions, Transition } from '../simulation';
import { sequence } from './actions/sequence';
import { Agents } from './agents';
import type { Baseline } from './baseline';
import { compile, type Config } from './config/config';
import { applyChanges } from './edit/apply';
import { blockersIn, moveOptions, objectionTo, withMove } from './manual-move';
import { explain } from './report/explain';
import { hazardsOf } from './report/hazards';
import { loadsOf } from './report/loads';
import { movesOf } from './report/moves';
import { placementOf } from './report/placement';
import { requirementsOf } from './report/requirements';
import { conflictsOf, ruleStatesOf } from './report/rule-states';
import { troublesOf } from './report/troubles';
import { assumptionsOf, unsupportedOf } from './report/unsupported';
import { allScores } from './report/verdicts';
import { Scheduler, type Run } from './scheduler';
import { writeBack } from './write-back';

const LAST_DATE = Date.UTC(10_000, 0);
const MOST_RUNS = 32;
const FEW_STEPS = 3;
const MOST_LIKELY_MOVERS = 16;

/** One run of a step, between two states. */
interface Round {
  before: PacemakerSimulation;
  run: Run;
  next: PacemakerSimulation;
  hasNewScores: boolean;
}

/** A Pacemaker cluster at one moment. All that it reports comes from the run that would start from there. */
export class PacemakerSimulation implements Simulation {
  private stepsTaken = 0;
  private knownStanding: Standing | undefined;
  private knownRequirements: Requirements | undefined;
  private knownPlacement: Placement | undefined;

  private constructor(
    readonly cluster: PacemakerCluster,
    private readonly config: Config,
    private readonly now: Date,
    /** That of the run that led here. */
    private readonly inherited?: Baseline,
    private knownScheduler?: Scheduler,
  ) {}

  static of(cluster: PacemakerCluster, now: Date): PacemakerSimulation {
    return new PacemakerSimulation(cluster, compile(cluster, now), now);
  }

  private get scheduler(): Scheduler {
    return (this.knownScheduler ??= Scheduler.read(this.cluster, this.config, this.now, {
      baseline: this.inherited,
    }));
  }

  private get run(): Run {
    return this.scheduler.decided();
  }

  /** The scheduler runs once, and again whenever an agent has changed a score or a node has shut down. */
  step(
    changes: readonly Change[],
    { now, explain: explained = [], agents: hasAgents = true }: StepOptions,
  ): Transition {
    const { cluster, scheduler, refusedMoves } = this.edit(changes, now, explained);
    const agents =
      hasAgents && scheduler.config.promotable.length > 0 ? new Agents(this.scheduler) : undefined;
    const shuttingDown = changes.flatMap((change) => (change.op === 'shut-down-node' ? change.node : []));
    let last = this.carryOut(cluster, scheduler.decided(), agents);
    const rounds = [last];
    while (rounds.length < MOST_RUNS) {
      const { next, hasNewScores } = last;
      const departures = hasNewScores ? [] : next.departuresOf(shuttingDown);
      if (!hasNewScores && departures.length === 0) break;
      const edited = next.edit(departures, now, explained);
      rounds.push((last = next.carryOut(edited.cluster, edited.scheduler.decided(), agents)));
    }
    const { next, run } = last;
    const decidingRun = (id: string): Run =>
      (rounds.length > 1 && rounds.findLast((round) => actsOn(round.run, id))?.run) || run;
    return {
      outcome: PacemakerSimulation.outcomeOf(rounds, refusedMoves, agents?.assumptions() ?? []),
      next,
      explanations: explained.filter((id) => next.has(id)).map((id) => explain(decidingRun(id), id)),
      scores: () => allScores(run),
    };
  }

  /** Makes the edits, and those manual moves that the scheduler would carry out. */
  private edit(
    changes: readonly Change[],
    now: Date,
    explained: readonly string[],
  ): { cluster: PacemakerCluster; scheduler: Scheduler; refusedMoves: RefusedMove[] } {
    const draft = applyChanges(this.cluster, changes, now);
    const itemized = [...explained, ...likelyMovers(changes), ...draft.moves.map(({ resource }) => resource)];
    let cluster = draft.toCluster();
    let scheduler = this.read(cluster, now, itemized);
    const refusedMoves: RefusedMove[] = [];
    for (const { resource, node } of draft.moves) {
      let blockers = objectionTo(scheduler, resource, node);
      if (blockers.length === 0) {
        const pinned = withMove(scheduler, resource, node);
        const trial = this.read(pinned, now, itemized, scheduler.config).decided();
        blockers = blockersIn(trial, resource, node);
        if (blockers.length === 0) [cluster, scheduler] = [pinned, trial];
      }
      if (blockers.length > 0) refusedMoves.push({ resource, node, blockers });
    }
    this.stepsTaken++;
    return { cluster, scheduler, refusedMoves };
  }

  /** Lets every action of a run succeed. */
  private carryOut(cluster: PacemakerCluster, run: Run, agents: Agents | undefined): Round {
    const { config, now } = run;
    const acted = writeBack(cluster, run);
    const scored = agents?.setScores(run, acted) ?? acted;
    const after = agents?.remember(scored) ?? scored;
    const isUnchanged = run.explained.length === 0 && run.holdsFor(after, config, now);
    const next = new PacemakerSimulation(after, config, now, run.asBaseline(), isUnchanged ? run : undefined);
    return { before: this, run, next, hasNewScores: scored !== acted };
  }

  /** A node leaves once its resources have stopped, which may cost the others their quorum. */
  departuresOf(nodes: string[]): Change[] {
    return nodes
      .filter((node) => this.scheduler.hostNamed(node)?.leaving)
      .map((node) => ({ op: 'set-node-state', node, state: 'offline' }));
  }

  /** The scheduler on an edit of this cluster. It visits only what the edit can reach. */
  private read(
    cluster: PacemakerCluster,
    now: Date,
    explained: readonly string[],
    earlier = this.config,
  ): Scheduler {
    const config = compile(cluster, now, earlier);
    if (explained.length === 0 && this.knownScheduler?.holdsFor(cluster, config, now)) return this.scheduler;
    const baseline = config.catalog === this.config.catalog ? this.baseline() : undefined;
    return Scheduler.read(cluster, config, now, { baseline, explained });
  }

  /** A run of its own also settles what has just moved. That pays only where many steps start from here. */
  private baseline(): Baseline {
    return this.inherited && this.stepsTaken < FEW_STEPS ? this.inherited : this.scheduler.asBaseline();
  }

  /** What may take a further run is worked out when it is first read. */
  private static outcomeOf(rounds: Round[], refusedMoves: RefusedMove[], supposed: Assumption[]): Outcome {
    const { next, hasNewScores } = rounds.at(-1)!;
    const { quorate, troubles, hazards, assumptions, droppedRules, conflicts } = next.standing();
    const { changesAt } = next.scheduler.clock;
    const statesBefore = (count: number): Scheduler[] =>
      rounds
        .slice(0, count)
        .map(({ before }) => before.scheduler)
        .reverse();
    const moves = once(() => rounds.flatMap((round, i) => movesOf(round.run, statesBefore(i + 1))));
    const actions = once(() => rounds.flatMap((round) => sequence(round.run, round.run.actions)));
    const laterMoves = once(() => movesOf(next.run, [next.run]));
    return {
      quorate,
      troubles,
      hazards,
      assumptions: [...assumptions, ...supposed],
      droppedRules,
      conflicts,
      unsupported: uniqBy(
        rounds.flatMap((round) => unsupportedOf(round.run)),
        ({ message }) => message,
      ),
      settles: !hasNewScores,
      get moves() {
        return moves();
      },
      get actions() {
        return actions();
      },
      get laterMoves() {
        return laterMoves();
      },
      ...(changesAt < LAST_DATE && { changesAt: new Date(changesAt).toISOString() }),
      refusedMoves,
      refusedEdits: [],
    };
  }

  standing(): Standing {
    if (this.knownStanding) return this.knownStanding;
    const conflicts = conflictsOf(this.config);
    const troubles = troublesOf(this.scheduler);
    // Only a whole run tells whether the rules are too complex.
    const unsupported = once(() => unsupportedOf(this.run));
    return (this.knownStanding = {
      quorate: this.cluster.quorate,
      troubles,
      hazards: hazardsOf(this.scheduler, troubles),
      assumptions: assumptionsOf(this.config),
      droppedRules: conflicts.flatMap(({ rules }) => rules).sort(),
      conflicts,
      get unsupported() {
        return unsupported();
      },
    });
  }

  placement(): Placement {
    return (this.knownPlacement ??= placementOf(this.scheduler));
  }

  scores(): Scores {
    return allScores(this.run);
  }

  loads(): NodeLoad[] {
    return loadsOf(this.scheduler);
  }

  ruleStates(): RuleState[] {
    return ruleStatesOf(this.scheduler.complete());
  }

  requirements(): Requirements {
    return (this.knownRequirements ??= requirementsOf(this.scheduler.complete().decided()));
  }

  explain(resources: readonly string[]): Explanation[] {
    for (const id of resources) if (!this.has(id)) throw unknown('resource', id);
    const run = this.read(this.cluster, this.now, resources).decided();
    return resources.map((id) => explain(run, id));
  }

  motion(resource: string): MoveOption[] {
    if (!this.has(resource)) throw unknown('resource', resource);
    return moveOptions(this.scheduler, resource);
  }

  /** Date rules and timeouts are met in the course of a run, so the state must be read to tell. */
  holdsAt(now: Date): boolean {
    return this.scheduler.clock.holdsAt(now);
  }

  changesAt(): number {
    return this.scheduler.clock.changesAt;
  }

  private has(resource: string): boolean {
    return (
      this.config.catalog.copies.has(resource) || this.cluster.resources.some(({ id }) => id === resource)
    );
  }
}

function actsOn({ actions }: Run, id: string): boolean {
  return actions.some(({ resource: { spec } }) =>
    [spec, spec.parent, spec.top].some((one) => one?.name === id),
  );
}

/** Itemizing a few scores from the start spares a second run for the reasons of their moves. */
function likelyMovers(changes: readonly Change[]): string[] {
  const named = changes.flatMap((change) => (change.op === 'put-rule' ? ruleMembers(change.rule) : []));
  return named.slice(0, MOST_LIKELY_MOVERS);
}
