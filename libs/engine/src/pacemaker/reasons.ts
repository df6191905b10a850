import {
  formatScore,
  INFINITY,
  isManualMove,
  type OperationResult,
  type Reason,
  type ScoredLocation,
  type TicketRule,
} from '@berth/model';
import type { Colocation, Order } from './config/spec';
import type { Host } from './state/host';
import type { Why } from './state/resource';

function say(code: Reason['code'], message: string | ((node: string) => string), rules?: string[]): Why {
  return ({ name }) => ({
    code,
    message: typeof message === 'string' ? message : message(name),
    node: name,
    ...(rules && { rules }),
  });
}

export const NO_QUORUM: Reason = { code: 'no-quorum', message: 'The cluster has no quorum.' };

export const NO_PROMOTION: Reason = {
  code: 'promotion',
  message: 'No instance is promoted, and none can be: each lacks a promotion score, or a rule holds it back.',
};

export const unavailable: Why = ({ name, online, unclean, leaving, pending, inMaintenance }) => {
  if (online && !unclean && !leaving && !pending) {
    return {
      code: 'node-maintenance',
      message: `${name} is in ${inMaintenance ? 'maintenance mode' : 'standby'}.`,
      node: name,
    };
  }
  const state = unclean
    ? 'is unclean'
    : !online
      ? 'is offline'
      : leaving
        ? 'is shutting down'
        : 'has not joined yet';
  return { code: 'node-offline', message: `${name} ${state}.`, node: name };
};

export function removed(node: string): Reason {
  return { code: 'node-offline', message: `${node} has left the cluster.`, node };
}

export const nodeScore = say('base-score', (node) => `${node} has a score of its own.`);
export const pingNode = say('base-score', (node) => `${node} only counts towards quorum.`);
export const stickiness = say('stickiness', (node) => `It is active on ${node}, and has stickiness.`);
export const health = say('health', (node) => `The health attributes of ${node} count.`);
export const stopped = say('target-role', 'It is meant to be stopped.');
export const stopAll = say('target-role', 'stop-all-resources is on.');
export const unmanagedHere = say('unmanaged', (node) => `It is unmanaged, and active on ${node}.`);
export const unmanaged = say('unmanaged', 'It is unmanaged, so the cluster neither starts nor stops it.');
export const noFenceDevice = say(
  'unmanaged',
  'Fencing is on and there is no fence device, so nothing is managed.',
);
export const activeTwice = say(
  'failure',
  'It is active on several nodes, and multiple-active forbids recovery.',
);
export const optIn = say('opt-in', (node) => `The cluster is opt-in, and no rule lets it onto ${node}.`);
export const promotionScore = say('promotion', (node) => `Its agent gives ${node} a promotion score.`);
export const noPromotionScore = say(
  'promotion',
  (node) => `Its agent has set no promotion score on ${node}.`,
);
export const roleRuledOut = say('promotion', 'Its target-role or a failure rules out a promotion.');
export const promotionLimits = say(
  'inherited',
  'Pacemaker keeps this sum within INFINITY, and lets no dependent make it negative.',
);
export const notPromotable = say('promotion', (node) => `It cannot be promoted on ${node}.`);
export const furtherDependents = say('inherited', 'Inherited from its further dependents.');
export const unprobed = say('pending', 'It waits until a joining node has been probed for it.');
export const failed = say('failure', (node) => `It has failed on ${node}, and awaits recovery.`);
export const cannotStop = say(
  'failure',
  'It cannot be stopped where it is active, so it starts nowhere else.',
);

export function location(rule: ScoredLocation, target: string, score: number, { name }: Host): Reason {
  const how =
    score === -INFINITY
      ? `bans ${target} from ${name}`
      : score < 0
        ? `steers ${target} away from ${name}`
        : `draws ${target} to ${name}`;
  const origin = isManualMove(rule)
    ? ' A manual move or ban made it, and it applies until it is deleted.'
    : '';
  return { code: 'location', message: `${rule.id} ${how}.${origin}`, rules: [rule.id], node: name };
}

export function promotedLocation(rule: ScoredLocation, score: number, host: Host): Reason {
  return location(rule, 'the promoted role', score, host);
}

export function undiscovered(rules: string[]): Why {
  return say('discovery', (node) => `Its discovery is exclusive, and no such rule scores ${node}.`, rules);
}

export function ticket({ id, ticket: name }: TicketRule): Why {
  return say('ticket', `${id} needs the ticket ${name}, which this site does not hold.`, [id]);
}

export function shutdownLock({ name }: Host): Why {
  return say('shutdown-lock', `It is locked to ${name} while that is shut down.`);
}

export function failCount(resource: string, count: number, threshold: number): Why {
  const [failures, limit] = [formatScore(count), formatScore(threshold)];
  return say(
    'start-failed',
    (node) =>
      `${resource} has a fail count of ${failures} on ${node}, and a migration-threshold of ${limit}.`,
  );
}

export function failure({ name, code }: OperationResult): Why {
  return say('failure', `Its ${name} failed with exit code ${code}.`);
}

export function onFail(onFail: string): Why {
  return say('failure', `An operation failed, and its on-fail is ${onFail}.`);
}

export function capacity(name: string, needed: number, free: number, withOthers: boolean): Why {
  const who = withOthers ? 'With what must run beside it, it' : 'It';
  return say(
    'capacity',
    (node) => `${who} needs ${needed} ${name}, and ${node} has ${Math.max(free, 0)} left.`,
  );
}

export function cloneMax(max: number): Why {
  return say('clone-limit', `clone-max is ${max}, and that many instances are placed.`);
}

export function cloneNodeMax(max: number): Why {
  return say('clone-limit', (node) => `clone-node-max is ${max}, and ${node} has that many instances.`);
}

export function cloneBarred(clone: string): Why {
  return say('clone-limit', (node) => `${clone} as a whole may not use ${node}.`);
}

function aboutColocation(
  colocation: Colocation,
  code: Reason['code'],
  partner: string,
  message: string,
  node: string,
): Reason {
  return { code, message, partner, node, ...(colocation.rule !== undefined && { rules: [colocation.rule] }) };
}

const source = ({ rule, dependent }: Colocation): string =>
  rule ?? (dependent.container ? 'its container' : 'their group');

export function following(colocation: Colocation, isPrimaryStopped: boolean): Why {
  return ({ name }) => {
    const { score, primary, primaryRole, attribute } = colocation;
    const partner = `${primaryRole ? `the ${primaryRole.toLowerCase()} ` : ''}${primary.name}`;
    const demand = `It ${Math.abs(score) === INFINITY ? 'must' : 'would rather'} ${score > 0 ? 'run with' : 'avoid'} ${partner}`;
    const where = attribute ? `the same ${attribute} as ${name}` : name;
    const fact = isPrimaryStopped
      ? 'which has no node'
      : score === INFINITY
        ? undefined
        : `which is on ${where}`;
    const message = `${demand}${attribute && !fact ? ` by ${attribute}` : ''} (${source(colocation)})${fact ? `, ${fact}` : ''}.`;
    return aboutColocation(colocation, score > 0 ? 'together' : 'separate', primary.name, message, name);
  };
}

export function inherited(colocation: Colocation, factor: number): Why {
  return ({ name }) => {
    const { dependent, primary } = colocation;
    const relation = `${colocation.score > 0 ? 'follows' : 'avoids'} ${primary.name} (${source(colocation)})`;
    const message = `Inherited from ${dependent.name}, which ${relation}: its score times ${Number(factor.toPrecision(6))}.`;
    return aboutColocation(colocation, 'inherited', dependent.name, message, name);
  };
}

export function ordered({ rule, firsts, firstAction, needed }: Order): Why {
  return ({ name }) => {
    const partner = firsts[0]?.name;
    const cause = needed
      ? `fewer than ${needed} of those can ${firstAction}`
      : `${partner} cannot ${firstAction}`;
    const message = `It is ordered after ${needed ? 'others' : partner} (${rule ?? 'their group'}), and ${cause}.`;
    return { code: 'order', message, partner, node: name, ...(rule !== undefined && { rules: [rule] }) };
  };
}

export function primaryHeldBack(colocation: Colocation): Why {
  const { name } = colocation.primary;
  return (host) =>
    aboutColocation(
      colocation,
      'together',
      name,
      `It must run with ${name} (${source(colocation)}), which cannot start.`,
      host.name,
    );
}
