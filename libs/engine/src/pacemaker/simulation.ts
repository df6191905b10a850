import {
  ruleMembers,
  unknown,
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
import { once } from 'es-toolkit';
import type { Requirements } from '../requirements';
import type { Simulation, Standing, StepOptions, Transition } from '../simulation';
import { sequence } from './actions/sequence';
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
import { unsupportedOf } from './report/unsupported';
import { allScores } from './report/verdicts';
import { Scheduler, type Run } from './scheduler';
import { writeBack } from './write-back';

const LAST_DATE = Date.UTC(10_000, 0);
const FEW_STEPS = 3;
const MOST_LIKELY_MOVERS = 16;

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

  step(changes: readonly Change[], options: StepOptions): Transition {
    const first = this.transition(changes, options);
    const departures = changes
      .flatMap((change) => (change.op === 'shut-down-node' ? change.node : []))
      .filter((node) => first.next.scheduler.hostNamed(node)?.leaving)
      .map((node): Change => ({ op: 'set-node-state', node, state: 'offline' }));
    if (departures.length === 0) return first;

    // A node leaves once its resources have stopped, which may cost the others their quorum.
    const { outcome, next } = first.next.transition(departures, { now: options.now });
    const moves = [...first.outcome.moves, ...outcome.moves];
    const actions = [...first.outcome.actions!, ...outcome.actions!];
    return {
      ...first,
      next,
      outcome: { ...outcome, moves, actions, refusedMoves: first.outcome.refusedMoves },
    };
  }

  /** The edits, and one run of the scheduler. */
  private transition(
    changes: readonly Change[],
    { now, explain: explained = [] }: StepOptions,
  ): Transition & { next: PacemakerSimulation } {
    const itemized = [...explained, ...likelyMovers(changes)];
    const draft = applyChanges(this.cluster, changes, now);
    let cluster = draft.toCluster();
    let scheduler = this.read(cluster, now, [...itemized, ...draft.moves.map(({ resource }) => resource)]);
    const refusedMoves: RefusedMove[] = [];
    for (const { resource, node } of draft.moves) {
      let blockers = objectionTo(scheduler, resource, node);
      if (blockers.length === 0) {
        const pinned = withMove(scheduler, resource, node);
        const trial = this.read(pinned, now, scheduler.explained, scheduler.config).decided();
        blockers = blockersIn(trial, resource, node);
        if (blockers.length === 0) [cluster, scheduler] = [pinned, trial];
      }
      if (blockers.length > 0) refusedMoves.push({ resource, node, blockers });
    }
    this.stepsTaken++;

    const run = scheduler.decided();
    const after = writeBack(cluster, run);
    const isUnchanged = run.explained.length === 0 && run.holdsFor(after, run.config, now);
    const next = new PacemakerSimulation(
      after,
      run.config,
      now,
      run.asBaseline(),
      isUnchanged ? run : undefined,
    );
    return {
      outcome: this.outcomeOf(run, next, refusedMoves),
      next,
      explanations: explained.filter((id) => next.has(id)).map((id) => explain(run, id)),
      scores: () => allScores(run),
    };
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
  private outcomeOf(run: Run, next: PacemakerSimulation, refusedMoves: RefusedMove[]): Outcome {
    const { quorate, troubles, hazards, assumptions, droppedRules, conflicts } = next.standing();
    const { changesAt } = next.scheduler.clock;
    const moves = once(() => movesOf(run, this.scheduler));
    const actions = once(() => sequence(run, run.actions));
    const laterMoves = once(() => movesOf(next.run, next.run));
    return {
      quorate,
      troubles,
      hazards,
      assumptions,
      droppedRules,
      conflicts,
      unsupported: unsupportedOf(run),
      settles: true,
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
      assumptions: [],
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

/** Itemizing a few scores from the start spares a second run for the reasons of their moves. */
function likelyMovers(changes: readonly Change[]): string[] {
  const named = changes.flatMap((change) => (change.op === 'put-rule' ? ruleMembers(change.rule) : []));
  return named.slice(0, MOST_LIKELY_MOVERS);
}
