import type { ChangeOf, RefusedMove } from '@berth/model';
import { Agenda } from './agenda';
import type { Board } from './board';
import type { Host } from './host';
import type { Journal } from './journal';
import { LoopDetector, type Ending, type Round } from './loop-detector';
import { blockers, companions } from './manual-move';
import { NodeActions, type Faults } from './node-actions';
import { follows, MANUAL, rebalanced } from './reasons';
import { findRebalancing } from './rebalance';
import type { Service } from './service';
import { StateMachine } from './state-machine';

const AT_REST: Ending = { settles: true, retrying: [] };
const UNDER_WAY: readonly Service['phase'][] = ['migrate', 'relocate', 'recovery'];

/** Runs the rounds of one step on a board. */
export class Manager {
  private readonly agenda: Agenda;
  private readonly machine: StateMachine;
  private readonly nodes: NodeActions;
  /** Hosts that went from offline straight to maintenance, and so are online for one round first. */
  private passingThrough: Host[] = [];

  constructor(
    private readonly board: Board,
    private readonly journal: Journal,
    faults: Faults,
  ) {
    this.agenda = new Agenda(board);
    this.machine = new StateMachine(board, this.agenda, journal);
    this.nodes = new NodeActions(board, journal, faults);
    if (board.edited.length === board.services.length) this.agenda.wakeAll();
    else for (const service of board.edited) this.agenda.wakeWithPartners(service);
  }

  onlineForOneRound(hosts: Host[]): void {
    if (hosts.length === 0) return;
    this.passingThrough = hosts;
    for (const host of hosts) host.enter('online');
    this.hostsChanged();
  }

  /** Queues a manual move, or says why the manager refuses it. */
  command({ resource, node, relocate = false }: ChangeOf<'move-resource'>): RefusedMove | undefined {
    const [service, target] = [this.board.edit(this.board.roster.indexOf(resource)), this.board.host(node)];
    const refusals = blockers(this.board, service, target);
    if (refusals.length > 0) return { resource, node, blockers: refusals };
    service.command = { target, relocate, reason: MANUAL };
    this.agenda.wake(service.index);
    for (const partner of companions(this.board, service, target)) {
      this.board.edit(partner.index).command = {
        target,
        relocate,
        reason: follows(partner, service, target),
      };
    }
    return undefined;
  }

  /** A failed node is fenced only once the others have settled without it. */
  run(): Ending {
    const { board } = this;
    this.loseGuests();
    if (!board.quorate) return AT_REST;
    for (const service of board.edited)
      if (service.target && !service.result) this.journal.pending(service, service.target);

    const ending = this.settle();
    const unfenced =
      board.quorate && !board.isDisarmed ? board.hosts.filter((host) => this.needsFencing(host)) : [];
    if (unfenced.length === 0) return ending;
    for (const host of unfenced) host.fence();
    for (const { host, index } of board.edited) if (host.fenced) this.agenda.wake(index);
    return this.settle();
  }

  private needsFencing(host: Host): boolean {
    return host.state === 'offline' && !host.fenced && (!host.isInMaintenance || this.isNeeded(host));
  }

  private isNeeded(host: Host): boolean {
    return this.board.services.some(
      (service) => service.isActive && (service.host === host || service.target === host),
    );
  }

  private loseGuests(): void {
    const { edited, quorate, isDisarmed } = this.board;
    // Without quorum the watchdogs reset the nodes that run HA resources. Disarming releases them.
    const isReset = !quorate && !isDisarmed;
    for (const service of isReset ? this.board.editAll() : edited) {
      if (service.upOn && (service.host.state === 'offline' || (isReset && service.phase !== 'ignored'))) {
        service.upOn = null;
        service.confirmed = false;
        service.touched = true;
      }
    }
    if (isReset) this.board.recount();
  }

  private settle(): Ending {
    const detector = new LoopDetector(this.board);
    for (;;) {
      const round = this.round();
      const haveHostsChanged = this.advanceHosts();
      if (!this.board.quorate) return AT_REST;
      if (haveHostsChanged) continue;
      if (round.reporting.length > 0) {
        const ending = detector.endingAfter(round);
        if (ending) return ending;
      } else if (this.rebalance()) {
        detector.rested();
      } else {
        return AT_REST;
      }
    }
  }

  private round(): Round {
    const { board, agenda, machine } = this;
    const earlierChanges = machine.phaseChanges;
    const reporting: Service[] = [];
    // The nodes have nothing new to do for a service that the manager left alone.
    for (const service of board.isDisarmed ? this.disarmedPasses() : this.passes()) {
      if (service.result) continue;
      service.result = this.nodes.act(service);
      if (!service.result) continue;
      service.touched = true;
      agenda.wake(service.index);
      reporting.push(service);
    }
    board.scheduler.startRound();
    return { phaseChanges: machine.phaseChanges - earlierChanges, reporting };
  }

  /** The services that were visited. */
  private passes(only?: ReadonlySet<Service>): Service[] {
    const { agenda, machine } = this;
    const visited: Service[] = [];
    for (let before = -1; before !== machine.phaseChanges;) {
      before = machine.phaseChanges;
      agenda.pass((service) => {
        if (only && !only.has(service)) return;
        machine.visit(service);
        visited.push(service);
      });
    }
    return visited;
  }

  /** A disarmed manager finishes the moves and recoveries under way, and only then suspends the rest. */
  private disarmedPasses(): Service[] {
    const services = this.board.editAll();
    const underWay = (): Service[] => services.filter(({ phase }) => UNDER_WAY.includes(phase));
    const visited = this.passes(new Set(underWay()));
    if (underWay().length === 0) for (const service of services) this.machine.suspend(service);
    return visited;
  }

  /** Whether any host changed its state at the end of this round. */
  private advanceHosts(): boolean {
    const entering = this.passingThrough.splice(0);
    const emptied = this.board.hosts.filter((host) => host.node.shuttingDown && !this.isNeeded(host));
    if (entering.length + emptied.length === 0) return false;
    for (const host of entering) host.enter('maintenance');
    for (const host of emptied) host.powerOff();
    this.hostsChanged();
    this.loseGuests();
    return true;
  }

  private rebalance(): boolean {
    const move = this.board.isDisarmed ? undefined : findRebalancing(this.board);
    if (!move) return false;
    for (const service of move.services) {
      this.board.edit(service.index).command = {
        target: move.target,
        relocate: service.resource.kind === 'ct',
        reason: rebalanced(move),
      };
      this.agenda.wake(service.index);
    }
    return true;
  }

  private hostsChanged(): void {
    this.board.recount();
    this.agenda.wakeAll();
  }
}
