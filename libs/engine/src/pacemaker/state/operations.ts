import type { OperationResult, ResourceHistory } from '@berth/model';
import * as because from '../reasons';
import type { ClusterState } from './cluster-state';
import type { FailCounts } from './fail-counts';
import type { Host } from './host';
import { configuredOnFail, onFailOf, worse, type OnFail } from './on-fail';
import type { Resource } from './resource';

// asyncmon is a failure that someone reported by hand.
const COUNTED = new Set([
  'monitor',
  'asyncmon',
  'start',
  'stop',
  'promote',
  'demote',
  'migrate_to',
  'migrate_from',
]);

const CODE = {
  ok: 0,
  badArguments: 2,
  unimplemented: 3,
  noPermission: 4,
  notInstalled: 5,
  notConfigured: 6,
  notRunning: 7,
  promoted: 8,
  failedPromoted: 9,
};
const STATUS = { pending: -1, done: 0, cancelled: 1, error: 4, fatal: 6, notInstalled: 7 };
const DEGRADED = new Map([
  [190, CODE.ok],
  [191, CODE.promoted],
]);
const NODE_BANNING_CODES = [CODE.badArguments, CODE.noPermission, CODE.notInstalled];
const NODE_BANNING_STATUSES = [5, STATUS.notInstalled, 10, 11];

/** Goes through what one node remembers of one primitive. Without a resource, that is an orphan. */
export class OperationReplay {
  role: 'stopped' | 'active' | 'promoted' = 'stopped';
  onFail: OnFail | undefined = undefined;
  /** Some operation has finished. */
  probed = false;
  pending = false;
  /** The parameters have changed since it started. */
  outdated: OperationResult['outdated'] = undefined;
  /** A migration away from here that nothing here has followed. */
  departure: OperationResult | undefined = undefined;
  failedDeparture: OperationResult | undefined = undefined;
  private failedInterval: number | undefined = undefined;

  constructor(
    private readonly state: ClusterState,
    private readonly failCounts: FailCounts,
    private readonly resource: Resource | undefined,
    private readonly host: Host,
    { operations }: ResourceHistory,
  ) {
    for (const result of inOrder(operations)) {
      if (!COUNTED.has(result.name) || result.status === STATUS.cancelled) continue;
      if (result.status === STATUS.pending) this.takePending(result);
      else this.takeFinished(result);
    }
  }

  private takePending({ name }: OperationResult): void {
    if (name === 'start') this.role = 'active';
    if (name === 'promote') this.role = 'promoted';
    this.pending ||= name === 'start' || name === 'promote';
  }

  private takeFinished(result: OperationResult): void {
    const { name, interval, status, expected } = result;
    const code = DEGRADED.get(result.code) ?? result.code;
    const isProbe = name === 'monitor' && interval === 0;
    const ran = status === STATUS.done || status === STATUS.error;
    const cannotRunHere =
      code === CODE.badArguments || code === CODE.notInstalled || status === STATUS.notInstalled;
    const succeeded =
      ran &&
      (code === expected ||
        (isProbe && (code === CODE.notRunning || code === CODE.promoted)) ||
        (isProbe && code === CODE.ok && expected === CODE.notRunning) ||
        (code === CODE.notRunning && this.resource?.managed === false));
    if (!succeeded && this.resource) this.resource.basis.isRepeatable = false;
    if (!succeeded && this.isForgotten(result)) return;

    this.probed = true;
    if (name !== 'monitor' && name !== 'promote' && name !== 'demote') this.departure = undefined;
    if (isProbe && cannotRunHere) {
      this.takeSuccess(result, CODE.notRunning);
      this.banned?.ban([this.host], because.failure(result));
    } else if (succeeded) this.takeSuccess(result, code);
    else this.takeFailure(result, code);
  }

  private takeSuccess(result: OperationResult, code: number): void {
    const { name, interval } = result;
    if (code === CODE.notRunning || name === 'stop') this.role = 'stopped';
    else if (name === 'promote' || code === CODE.promoted) this.role = 'promoted';
    else if (name !== 'monitor' || this.role === 'stopped') this.role = 'active';
    if (name === 'migrate_to') this.departure = result;
    if (interval === 0 && name !== 'demote') this.outdated = result.outdated;

    const { onFail } = this;
    const recovers =
      name === 'monitor' ? interval === this.failedInterval : name !== 'migrate_to' && name !== 'demote';
    const isMild =
      onFail === 'restart' || onFail === 'restart-container' || onFail === 'demote' || onFail === 'block';
    if (code === CODE.notRunning || (recovers && isMild) || (name === 'demote' && onFail === 'demote')) {
      this.onFail = undefined;
    }
  }

  private takeFailure(result: OperationResult, code: number): void {
    const { resource, host, state } = this;
    const { name, interval, status } = result;
    const usual = onFailOf(state, resource, result);
    const onFail = status === STATUS.notInstalled ? worse(usual, 'migrate') : usual;
    if (onFail === 'ignore' || (onFail === 'restart-container' && name === 'stop')) {
      this.takeSuccess(result, result.expected);
      if (resource && onFail === 'ignore') resource.ignoresFailures = true;
      else this.onFail = worse(this.onFail, onFail);
      return;
    }
    this.onFail = worse(this.onFail, onFail);
    this.failedInterval = interval;
    if (name === 'promote' || code === CODE.failedPromoted) this.role = 'promoted';
    else if (this.role === 'stopped' || (name === 'demote' && onFail !== 'block')) this.role = 'active';
    if (!resource) return;

    const why = because.failure(result);
    if (name === 'promote' && resource.nextRole !== 'Stopped') resource.nextRole = 'Unpromoted';
    if (name === 'stop') resource.ban([host], why);
    if (name === 'migrate_to') this.failedDeparture = result;
    const bansNode = NODE_BANNING_CODES.includes(code) || (code === CODE.unimplemented && interval === 0);
    if (name === 'stop' && bansNode && !state.canFence(host)) resource.setBlock(why);
    if (code === CODE.notConfigured || status === STATUS.fatal || onFail === 'stop')
      this.banned!.ban(state.hosts, why);
    else if (bansNode || NODE_BANNING_STATUSES.includes(status)) this.banned!.ban([host], why);
  }

  /** The instances of an anonymous clone are interchangeable, so what bans one bans all. */
  private get banned(): Resource | undefined {
    return this.resource?.spec.cloning?.unique === false ? this.resource.top : this.resource;
  }

  private isForgotten(result: OperationResult): boolean {
    const { resource, host, state } = this;
    const timeout = resource?.spec.options.failureTimeout;
    if (!resource || !timeout || result.at === undefined || result.status === STATUS.notInstalled)
      return false;
    if (result.interval > 0 && (!host.online || host.unclean)) return false;
    return (
      configuredOnFail(state, resource, result) !== 'block' &&
      state.clock.hasReached(result.at * 1000 + timeout) &&
      this.failCounts.on(resource, host) === 0
    );
  }
}

/** The node only remembers a probe that found it stopped, or a stop. Most of a real cluster's history is such. */
export function isFoundStopped({ operations, lockedAt }: ResourceHistory): boolean {
  for (const { name, interval, code, expected, status } of operations) {
    const isStopped =
      name === 'stop'
        ? code === CODE.ok && expected === code
        : name === 'monitor' && interval === 0 && code === CODE.notRunning;
    if (!isStopped || status !== STATUS.done) return false;
  }
  return !lockedAt;
}

export function inOrder(operations: OperationResult[]): OperationResult[] {
  const turn = ({ call }: OperationResult): number => (call < 0 ? Number.MAX_SAFE_INTEGER : call);
  return operations.length < 2
    ? operations
    : operations.toSorted((a, b) => turn(a) - turn(b) || (a.at ?? 0) - (b.at ?? 0));
}
