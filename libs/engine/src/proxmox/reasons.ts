import { listOf, type Reason } from '@berth/model';
import type { Board } from './board';
import { barrier, exclusion, type Choice, type Exclusion, type Mode } from './choice';
import type { Host } from './host';
import type { Rebalancing } from './rebalance';
import type { Separation } from './rules/constraints';
import type { Service } from './service';

export const NO_QUORUM: Reason = { code: 'no-quorum', message: 'The cluster has lost quorum.' };
export const MANUAL: Reason = { code: 'manual', message: 'Moved by hand.' };

export const BUSY: Reason = {
  code: 'not-movable',
  message:
    'The manager is starting, stopping or moving it, and would forget this move. Make it a step of its own.',
};
export const DISARMED: Reason = { code: 'ha-disarmed', message: 'HA is disarmed.' };

export function localManagerStopped({ name: node }: Host): Reason {
  return {
    code: 'local-manager-stopped',
    message: `The local manager of ${node} is stopped, so it starts nothing.`,
    node,
    cure: `Run "systemctl start pve-ha-lrm" on ${node}.`,
  };
}

/** Why the manager leaves a frozen service alone. */
export function frozen(board: Board, host: Host): Reason {
  if (board.isDisarmed) return DISARMED;
  if (host.state !== 'offline' && !host.acts) return localManagerStopped(host);
  const { name: node, state, mode } = host;
  if (mode === 'active')
    return { code: 'frozen', message: `It is frozen until the manager sees ${node} active.`, node };
  const until = state === 'offline' ? 'returns' : 'leaves maintenance';
  return { code: 'frozen', message: `It is frozen until ${node} ${until}, and is not recovered.`, node };
}

export function unusable({ name: node, state }: Host): Reason {
  return state === 'offline'
    ? { code: 'node-offline', message: `${node} is offline.`, node }
    : { code: 'node-maintenance', message: `${node} is in maintenance.`, node };
}

export function startFailed(node: string): Reason {
  return { code: 'start-failed', message: `It failed to start on ${node}.`, node };
}

export function cannotStart(node: string): Reason {
  return { code: 'start-failed', message: `It cannot start on ${node}.`, node };
}

export function retried({ name: node }: Host): Reason {
  return { code: 'move-failed', message: `Its move to ${node} fails, and is retried for ever.`, node };
}

export function separated(board: Board, { partner, rule }: Separation, { name: node }: Host): Reason {
  const { id } = board.services[partner]!;
  const message = `${rule} keeps it apart from ${id}, which is on ${node}.`;
  return { code: 'separate', message, rules: [rule], partner: id, node };
}

export function follows(service: Service, partner: Service, { name: node }: Host): Reason {
  const { rules } = service.ties.bundle!;
  const message = `It is kept with ${partner.id} on ${node} by ${listOf(rules)}.`;
  return { code: 'together', message, rules, partner: partner.id, node };
}

export function drawnTo(board: Board, service: Service, host: Host): Reason {
  const partner = service.ties.bundle!.members.find(
    (index) => index !== service.index && board.votes.drawsTo(board.services[index]!, host),
  );
  return follows(service, board.services[partner!]!, host);
}

export function rebalanced({ before, after }: Rebalancing): Reason {
  const percent = (value: number): string => `${(value * 100).toFixed(1)}%`;
  return {
    code: 'auto-rebalance',
    message: `This lowers the imbalance from ${percent(before)} to ${percent(after)}.`,
  };
}

export function excluded(board: Board, service: Service, host: Host, cause: Exclusion): Reason {
  switch (cause) {
    case 'unusable':
      return unusable(host);
    case 'forbidden':
      return forbidden(service);
    case 'outranked':
      return outranked(board, service);
    case 'failed':
      return startFailed(host.name);
    case 'barred':
      return separated(board, barrier(board, service, host)!, host);
  }
}

function forbidden(service: Service): Reason {
  const { id, nodes } = service.ties.location!.rule;
  const message = `${id} allows it only on ${listOf(Object.keys(nodes)) || 'nodes that are gone'}.`;
  return { code: 'location', message, rules: [id] };
}

function outranked(board: Board, service: Service): Reason {
  const { id } = service.ties.location!.rule;
  const top = board.topPriority(service);
  const preferred = board.hosts.filter((host) => host.usable && board.priority(service, host) === top);
  const message = `${id} prefers ${listOf(preferred.map(({ name }) => name))}.`;
  return { code: 'priority', message, rules: [id] };
}

/** Why a choice takes a service off the node it is on. */
export function leaving(board: Board, service: Service, mode: Mode, choice: Choice): Reason {
  const cause = exclusion(board, service, service.host, mode);
  if (cause) return excluded(board, service, service.host, cause);
  const { name: node } = choice.host;
  if (choice.basis === 'votes') return drawnTo(board, service, choice.host);
  if (choice.basis === 'maintenance-node') {
    return { code: 'maintenance-over', message: `It returns to ${node} after maintenance.`, node };
  }
  if (service.phase === 'recovery') {
    const { name } = service.host;
    return { code: 'node-offline', message: `It was still waiting for recovery from ${name}.`, node: name };
  }
  return { code: 'rebalance-on-start', message: `${node} has the best load score as it starts.`, node };
}
