import type { Explanation, Reason, Scores, Verdict } from '@berth/model';
import type { Board } from '../board';
import { choose, exclusion, type Choice, type Mode } from '../choice';
import type { Host } from '../host';
import { blockers } from '../manual-move';
import { DISARMED, drawnTo, excluded, frozen, NO_QUORUM, retried } from '../reasons';
import { FORBIDDEN } from '../rules/constraints';
import type { MoveCommand, Service } from '../service';

/** What the manager makes of a service as the board stands. */
export function explainStanding(board: Board, service: Service): Explanation {
  if (!board.quorate) return explanation(board, service, NO_QUORUM.message, null, () => [NO_QUORUM]);
  const { phase } = service;
  if (phase === 'recovery') return explainChoice(board, service, 'best');
  if (phase === 'started' && !board.isDisarmed) return explainChoice(board, service, 'stay');

  const refusals = (other: Host): Reason[] => exclusions(board, service, other, 'best');
  return explanation(board, service, summarizePhase(board, service), service.target, refusals);
}

function summarizePhase(board: Board, service: Service): string {
  const { phase, host, target } = service;
  if (target) return service.hasFailedMove ? retried(target).message : `It is on its way to ${target.name}.`;
  if (phase === 'freeze') return frozen(board, host).message;
  if (phase === 'started') return DISARMED.message;
  const state = phase === 'ignored' ? 'ignored' : phase === 'error' ? 'in error' : 'not running';
  return `It is ${state}, so the manager leaves it on ${host.name}.`;
}

export function explainChoice(board: Board, service: Service, mode: Mode): Explanation {
  const choice = choose(board, service, mode);
  const refusals = (host: Host): Reason[] => {
    if (host === choice?.host) return [];
    const causes = exclusions(board, service, host, mode);
    return causes.length === 0 && choice?.basis === 'votes' ? [drawnTo(board, service, choice.host)] : causes;
  };
  return explanation(board, service, summarize(board, service, mode, choice), choice?.host ?? null, refusals);
}

export function explainCommand(board: Board, service: Service, { target, reason }: MoveCommand): Explanation {
  const refusals = (host: Host): Reason[] => (host === target ? [] : blockers(board, service, host));
  return explanation(board, service, reason.message, target, refusals);
}

/** The load score of every usable node, for every resource that the manager places. */
export function allScores({ services, usableHosts, scheduler }: Board): Scores {
  const rows = services
    .filter(({ phase }) => phase !== 'ignored')
    .map((service) => {
      const scores = scheduler.scores(service);
      return [
        service.id,
        Object.fromEntries(usableHosts.map(({ name, index }) => [name, scores[index]!])),
      ] as const;
    });
  return Object.fromEntries(rows);
}

function exclusions(board: Board, service: Service, host: Host, mode: Mode): Reason[] {
  const cause = exclusion(board, service, host, mode);
  return cause ? [excluded(board, service, host, cause)] : [];
}

function summarize(board: Board, service: Service, mode: Mode, choice: Choice | null): string {
  if (!choice) {
    const fate = service.phase === 'recovery' ? 'it is stranded' : `it stays on ${service.host.name}`;
    return `No node is a candidate, so ${fate}.`;
  }
  const { name } = choice.host;
  switch (choice.basis) {
    case 'no-failback':
      return `Failback is off and ${name} is allowed, so it stays there.`;
    case 'votes':
      return drawnTo(board, service, choice.host).message;
    case 'maintenance-node':
      return `It left ${name} for maintenance, and belongs back there.`;
    case 'current':
      return service.ties.location
        ? `It is on ${name}, which is a candidate, so it stays whatever the load. Failback returns it only to a node of higher priority.`
        : `It stays on ${name} whatever the load. Without a location rule, failback has no node to return it to.`;
    case 'load': {
      const candidates = board.hosts.filter((host) => !exclusion(board, service, host, mode)).length;
      return candidates === 1
        ? `${name} is the only candidate.`
        : `${name} has the best load score of ${candidates} candidates. A tie goes to the first by name.`;
    }
  }
}

function explanation(
  board: Board,
  service: Service,
  summary: string,
  chosen: Host | null,
  refusals: (host: Host) => Reason[],
): Explanation {
  const { scheduler } = board;
  const [parts, scores] = [scheduler.parts(service), scheduler.scores(service)];
  const verdicts = board.hosts.map((host): Verdict => {
    const priority = board.priority(service, host);
    const obstacles = host === service.upOn ? [] : board.checks.obstaclesFor(service, host, 'recover');
    return {
      node: host.name,
      current: host === service.host,
      chosen: host === chosen,
      priority: service.ties.location && priority !== FORBIDDEN ? priority : null,
      score: host.usable ? scores[host.index]! : null,
      parts: host.usable ? parts[host.index]! : [],
      refusals: refusals(host),
      ...(obstacles.length > 0 && { obstacles }),
    };
  });
  return { resource: service.id, better: scheduler.better, summary, verdicts };
}
