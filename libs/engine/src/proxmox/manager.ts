import type { ChangeOf, RefusedMove } from '@berth/model';
import { Agenda } from './agenda';
import type { Board } from './board';
import type { Host } from './host';
import type { Journal } from './journal';
import { LoopDetector } from './loop-detector';
import { blockers, companions } from './manual-move';
import { act, type Faults } from './node-actions';
import { follows, MANUAL, rebalanced } from './reasons';
import { findRebalancing } from './rebalance';
import type { Service } from './service';
import { StateMachine } from './state-machine';

/** Runs the rounds of one step on a board. */
export class Manager {
  private readonly agenda: Agenda;
  private readonly machine: StateMachine;
  /** Hosts that went from offline straight to maintenance, and so are online for one round first. */
  private passingThrough: Host[] = [];

  constructor(
    private readonly board: Board,
    private readonly journal: Journal,
    private readonly faults: Faults,
    /** Without them, the first pass visits every service. */
    disturbed: Service[] | undefined,
  ) {
    this.agenda = new Agenda(board);
    this.machine = new StateMachine(board, this.agenda, journal);
    if (disturbed) for (const service of disturbed) this.agenda.wakeWithPartners(service);
    else this.agenda.wakeAll();
  }

  onlineForOneRound(hosts: Host[]): void {
    this.passingThrough = hosts;
    this.setStates(hosts, 'online');
  }

  /** Queues a manual move, or says why the manager refuses it. */
  command({ resource, node, relocate = false }: ChangeOf<'move-resource'>): RefusedMove | undefined {
    const [service, target] = [this.board.service(resource), this.board.host(node)];
    const refusals = blockers(this.board, service, target);
    if (refusals.length > 0) return { resource, node, blockers: refusals };
    service.command = { target, relocate, reason: MANUAL };
    this.agenda.wake(service.index);
    for (const partner of companions(this.board, service, target)) {
      partner.command = { target, relocate, reason: follows(partner, service, target) };
    }
    return undefined;
  }

  /** Whether the cluster comes to rest. A failed node is fenced only once the others have settled without it. */
  run(): boolean {
    const { board } = this;
    this.takeStock();
    if (!board.quorate) return true;

    const settled = this.settle();
    const unfenced = board.hosts.filter((host) => host.state === 'offline' && !host.fenced);
    if (unfenced.length === 0) return settled;
    for (const host of unfenced) host.fenced = true;
    for (const { host, index } of board.services) if (host.fenced) this.agenda.wake(index);
    return this.settle();
  }

  private takeStock(): void {
    const { services, quorate } = this.board;
    for (const service of services) {
      const { host, target, phase } = service;
      // Without quorum the watchdogs reset the nodes that run HA resources.
      if (service.upOn && (host.state === 'offline' || (!quorate && phase !== 'ignored'))) {
        service.upOn = null;
        service.confirmed = false;
        service.touched = true;
      }
      if (target && quorate) this.journal.pending(service, target);
    }
  }

  private settle(): boolean {
    const detector = new LoopDetector(this.board);
    for (;;) {
      if (!this.round()) {
        if (!this.rebalance()) return true;
        detector.rested();
      } else if (detector.isLooping()) {
        return false;
      }
    }
  }

  /** Whether there is work left for another round. */
  private round(): boolean {
    const { board, agenda, machine } = this;
    const visited: Service[] = [];
    for (let before = -1; before !== machine.phaseChanges;) {
      before = machine.phaseChanges;
      agenda.pass((service) => {
        machine.visit(service);
        visited.push(service);
      });
    }

    let outstanding = this.passingThrough.length > 0;
    // The nodes have nothing new to do for a service that the manager left alone.
    for (const service of visited) {
      if (service.result) continue;
      service.result = act(service, this.faults);
      if (!service.result) continue;
      service.touched = outstanding = true;
      agenda.wake(service.index);
    }
    this.setStates(this.passingThrough.splice(0), 'maintenance');
    board.scheduler.startRound();
    return outstanding;
  }

  private rebalance(): boolean {
    const move = findRebalancing(this.board);
    if (!move) return false;
    for (const service of move.services) {
      service.command = {
        target: move.target,
        relocate: service.resource.kind === 'ct',
        reason: rebalanced(move),
      };
      this.agenda.wake(service.index);
    }
    return true;
  }

  private setStates(hosts: Host[], state: Host['state']): void {
    if (hosts.length === 0) return;
    for (const host of hosts) host.enter(state);
    this.board.recount();
    this.agenda.wakeAll();
  }
}
