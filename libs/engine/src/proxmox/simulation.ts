import { compareText } from '@berth/model';
import type {
  Assumption,
  Change,
  ChangeOf,
  Explanation,
  MoveOption,
  NodeLoad,
  Placement,
  ProxmoxCluster,
  RuleState,
  Scores,
} from '@berth/model';
import { compact, once } from 'es-toolkit';
import type { Requirements } from '../requirements';
import type { GuestChecks, Simulation, Standing, StepOptions, Transition } from '../simulation';
import { Board } from './board';
import { applyChanges } from './edit/apply';
import type { Host } from './host';
import { Journal } from './journal';
import { Manager } from './manager';
import { moveOptions } from './manual-move';
import type { Faults } from './node-actions';
import { guessedNodes, missingFacts, unknownRelease } from './report/assumptions';
import { hazardsOf } from './report/hazards';
import { allScores, explainStanding } from './report/explain';
import { loadsOf } from './report/loads';
import { placementOf } from './report/placement';
import { requirementsOf } from './report/requirements';
import { ruleStatesOf } from './report/rule-states';
import { troublesOf } from './report/troubles';
import { unsupportedOf } from './report/unsupported';
import { writeBack } from './write-back';

/** A Proxmox cluster at one moment. Its board is only read; each step runs on a new one. */
export class ProxmoxSimulation implements Simulation {
  private knownStanding: Standing | undefined;
  private knownRequirements: Requirements | undefined;
  private knownPlacement: Placement | undefined;

  private constructor(
    private readonly board: Board,
    private readonly faults: Faults,
    /** The manager has nothing left to do. Undefined until it has run. */
    private isAtRest: boolean | undefined,
    private readonly missingFacts: () => Assumption[],
  ) {}

  static of(cluster: ProxmoxCluster): ProxmoxSimulation {
    return new ProxmoxSimulation(
      new Board(cluster),
      new Map(),
      undefined,
      once(() => missingFacts(cluster)),
    );
  }

  get cluster(): ProxmoxCluster {
    return this.board.cluster;
  }

  get guests(): GuestChecks {
    return this.board.checks;
  }

  step(changes: readonly Change[], { explain = [] }: StepOptions): Transition {
    const draft = applyChanges(this.cluster, changes);
    const edited = draft.toCluster();
    const faults = withFailures(this.faults, draft.failures);
    const board = new Board(
      edited,
      this.board,
      faults === this.faults && (this.isAtRest ??= this.findsNothingToDo()),
    );
    const explained = board.roster.indexesOf(explain).map((index) => board.edit(index));
    const journal = new Journal(board, new Set(explained));

    const manager = new Manager(board, journal, faults);
    if (board.quorate)
      manager.onlineForOneRound(board.hosts.filter((host) => this.rebootsIntoMaintenance(host)));
    const refusals = draft.moves.map((move) => manager.command(move));
    const { settles, retrying } = manager.run();
    board.cluster = writeBack(board);
    const accepted = draft.moves.filter((_move, i) => !refusals[i]);
    const refusedMoves = [...compact(refusals), ...journal.forgotten(accepted)];

    const decisions = journal.decisions();
    const hasSameFacts = edited.resources === this.cluster.resources && board.roster === this.board.roster;
    const facts = hasSameFacts ? this.missingFacts : once(() => missingFacts(edited));
    const next = new ProxmoxSimulation(board, faults, settles && board.quorate, facts);
    return {
      outcome: {
        ...next.standing(),
        settles,
        moves: [...draft.guestMoves, ...journal.moves(settles)],
        failedMoves: [...draft.failedGuestMoves, ...journal.failedMoves()],
        retrying: retrying.map(({ id }) => id).sort(compareText),
        refusedMoves,
        refusedEdits: draft.refusedEdits(),
      },
      next,
      explanations: explained.map((service) => decisions.get(service.id) ?? explainStanding(board, service)),
    };
  }

  holdsAt(): boolean {
    return true;
  }

  changesAt(): number {
    return Infinity;
  }

  standing(): Standing {
    const { board } = this;
    return (this.knownStanding ??= {
      quorate: board.quorate,
      troubles: troublesOf(board),
      hazards: hazardsOf(board),
      assumptions: [
        ...(board.cluster.options['guests-run-anywhere'] ? [] : this.missingFacts()),
        ...guessedNodes(board),
        ...unknownRelease(board),
      ],
      droppedRules: board.constraints.droppedRules,
      conflicts: board.constraints.conflicts,
      unsupported: unsupportedOf(board),
    });
  }

  placement(): Placement {
    return (this.knownPlacement ??= placementOf(this.board));
  }

  scores(): Scores {
    return allScores(this.board);
  }

  loads(): NodeLoad[] {
    return loadsOf(this.board);
  }

  ruleStates(): RuleState[] {
    return ruleStatesOf(this.board);
  }

  requirements(): Requirements {
    return (this.knownRequirements ??= requirementsOf(this.board));
  }

  explain(resources: readonly string[]): Explanation[] {
    return resources.map((id) => explainStanding(this.board, this.board.service(id)));
  }

  motion(resource: string): MoveOption[] {
    return moveOptions(this.board, this.board.service(resource));
  }

  /** Most imported clusters are at rest, and one run that shows it spares every later step from visiting all services. */
  private findsNothingToDo(): boolean {
    const board = new Board(this.cluster, this.board);
    new Manager(board, new Journal(board, new Set()), this.faults).run();
    const isAsItWas = ({ node, index }: Host): boolean => node === this.board.hosts[index]!.node;
    return board.quorate && board.hosts.every(isAsItWas) && !board.services.some(({ touched }) => touched);
  }

  private rebootsIntoMaintenance({ name, state }: Host): boolean {
    return (
      state === 'maintenance' &&
      this.cluster.nodes.some((node) => node.name === name && node.state === 'offline')
    );
  }
}

function withFailures(faults: Faults, failures: readonly ChangeOf<'fail-resource'>[]): Faults {
  if (failures.length === 0) return faults;
  const all = new Map(faults);
  for (const { resource, node } of failures) all.set(resource, new Set(all.get(resource)).add(node));
  return all;
}
