import {
  unknown,
  type Change,
  type ChangeOf,
  type Explanation,
  type MoveOption,
  type NodeLoad,
  type PacemakerCluster,
  type Placement,
  type RefusedMove,
  type RuleState,
  type Scores,
} from '@berth/model';
import type { Requirements } from '../requirements';
import type { Simulation, Standing, StepOptions, Transition } from '../simulation';
import { sequence } from './actions/sequence';
import { Config } from './config/config';
import { applyChanges } from './edit/apply';
import { manualMove, moveOption } from './manual-move';
import { neighbourhoodOf } from './neighbourhood';
import { allScores, explain } from './report/explain';
import { loadsOf } from './report/loads';
import { movesOf } from './report/moves';
import { placementOf } from './report/placement';
import { requirementsOf } from './report/requirements';
import { conflictsOf, ruleStatesOf } from './report/rule-states';
import { troublesOf } from './report/troubles';
import { unsupportedOf } from './report/unsupported';
import { Run } from './run';
import { writeBack } from './write-back';

/** A Pacemaker cluster at one moment. All that it reports comes from the run that would start from there. */
export class PacemakerSimulation implements Simulation {
  private knownRun: Run | undefined;
  private knownStanding: Standing | undefined;
  private knownPlacement: Placement | undefined;

  private constructor(
    readonly cluster: PacemakerCluster,
    private readonly config: Config,
    private readonly now: Date,
  ) {}

  static of(cluster: PacemakerCluster, now: Date): PacemakerSimulation {
    return new PacemakerSimulation(cluster, Config.of(cluster, now), now);
  }

  private get run(): Run {
    return (this.knownRun ??= new Run(this.cluster, this.config, this.now));
  }

  step(changes: readonly Change[], { now, explain: explained = [] }: StepOptions): Transition {
    const runOn = (cluster: PacemakerCluster): Run =>
      new Run(cluster, Config.of(cluster, now, this.config), now, { explained });
    const draft = applyChanges(this.cluster, changes, now);
    let run = runOn(draft.toCluster());
    const refusedMoves: RefusedMove[] = [];
    for (const move of draft.moves) {
      const { blockers } = moveOption(run, move.resource, run.hostNamed(move.node)!);
      if (blockers.length > 0) refusedMoves.push({ resource: move.resource, node: move.node, blockers });
      else run = runOn(applyChanges(run.cluster, pinning(run, move), now).toCluster());
    }

    const next = new PacemakerSimulation(writeBack(run), run.config, now);
    const { changesAt } = next.run.clock;
    return {
      outcome: {
        ...next.standing(),
        unsupported: unsupportedOf(run),
        settles: true,
        moves: movesOf(run, this.run),
        actions: sequence(run, run.courses),
        laterMoves: movesOf(next.run, next.run),
        ...(changesAt < LAST_DATE && { changesAt: new Date(changesAt).toISOString() }),
        refusedMoves,
        refusedEdits: [],
      },
      next,
      explanations: explained.filter((id) => next.has(id)).map((id) => explain(run, id)),
      scores: () => allScores(run),
    };
  }

  standing(): Standing {
    const conflicts = conflictsOf(this.config);
    return (this.knownStanding ??= {
      quorate: this.cluster.quorate,
      troubles: troublesOf(this.run),
      droppedRules: conflicts.flatMap(({ rules }) => rules).sort(),
      conflicts,
      unsupported: unsupportedOf(this.run),
    });
  }

  placement(): Placement {
    return (this.knownPlacement ??= placementOf(this.run));
  }

  scores(): Scores {
    return allScores(this.run);
  }

  loads(): NodeLoad[] {
    return loadsOf(this.run);
  }

  ruleStates(): RuleState[] {
    return ruleStatesOf(this.run);
  }

  requirements(): Requirements {
    return requirementsOf(this.run);
  }

  explain(resources: readonly string[]): Explanation[] {
    for (const id of resources) if (!this.has(id)) throw unknown('resource', id);
    const run = new Run(this.cluster, this.config, this.now, { explained: resources });
    return resources.map((id) => explain(run, id));
  }

  motion(resource: string): MoveOption[] {
    if (!this.has(resource)) throw unknown('resource', resource);
    const near = neighbourhoodOf(this.run, resource);
    // Another resource's failure can take a node away, which only the whole run knows.
    return this.run.hosts.map((host) =>
      host.available
        ? moveOption(near, resource, near.hosts[host.index]!)
        : moveOption(this.run, resource, host),
    );
  }

  /** Date rules and timeouts are met in the course of a run, so it takes one to tell. */
  holdsAt(now: Date): boolean {
    const { clock } = this.run;
    return now.getTime() >= clock.now && now.getTime() < clock.changesAt;
  }

  private has(resource: string): boolean {
    return (
      this.config.catalog.copies.has(resource) || this.cluster.resources.some(({ id }) => id === resource)
    );
  }
}

const LAST_DATE = Date.UTC(10_000, 0);

/** The edits that a manual move comes to. */
function pinning(run: Run, { resource, node }: ChangeOf<'move-resource'>): Change[] {
  const { pin, liftedBan } = manualMove(run, resource, node);
  const isBanned = run.cluster.rules.some(({ id }) => id === liftedBan);
  return [
    ...(isBanned ? [{ op: 'delete-rule', id: liftedBan } as const] : []),
    { op: 'put-rule', rule: pin },
  ];
}
