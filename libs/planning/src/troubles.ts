import type { Simulation } from '@berth/engine';
import { listOf, type Reason, type Trouble } from '@berth/model';
import { compact, groupBy, uniq } from 'es-toolkit';

/** What is stranded, or still runs on a node in maintenance. No placement cures a resource in error. */
export function troublesOf(simulation: Simulation): Trouble[] {
  return simulation.standing().troubles.filter(({ kind }) => kind !== 'error');
}

export function resourcesIn(troubles: readonly Trouble[], wanted: Trouble['kind']): string[] {
  return troubles.filter(({ kind }) => kind === wanted).map(({ resource }) => resource);
}

export function brokenRuleIds(simulation: Simulation): string[] {
  return simulation.ruleStates().flatMap(({ id, state }) => (state === 'broken' ? [id] : []));
}

export function rulesBehind(troubles: readonly Trouble[]): string[] {
  return uniq(troubles.flatMap(({ reasons }) => reasons.flatMap(({ rules = [] }) => rules)));
}

/** Lost quorum need not be the cause of trouble: Pacemaker can be told to ignore it. */
export function lacksQuorum(troubles: readonly Trouble[]): boolean {
  return hasReason(troubles, 'no-quorum');
}

export function lacksRoom(troubles: readonly Trouble[]): boolean {
  return hasReason(troubles, 'capacity');
}

/** The first few reasons, as sentences. Where the resources have different ones, each says whose it is. */
export function causesOf(troubles: readonly Trouble[]): string {
  return attributed(troubles, ({ message }) => message).join(' ');
}

/** The simple things to do about them on the cluster itself. */
export function curesOf(troubles: readonly Trouble[]): string[] {
  return attributed(troubles, ({ cure }) => cure);
}

const MOST_SENTENCES = 4;

function attributed(
  troubles: readonly Trouble[],
  sentenceOf: (reason: Reason) => string | undefined,
): string[] {
  const alike = groupBy(troubles, ({ reasons }) =>
    uniq(compact(reasons.map(sentenceOf)))
      .slice(0, MOST_SENTENCES)
      .join(' '),
  );
  const groups = Object.entries(alike);
  return groups
    .filter(([text]) => text)
    .slice(0, MOST_SENTENCES)
    .map(([text, same]) =>
      groups.length > 1
        ? `For ${listOf(
            same.map(({ resource }) => resource),
            3,
          )}: ${text}`
        : text,
    );
}

/** The manager has stopped acting on it, whatever its rules and wherever it is. */
export function isOutOfManagersHands({ reasons }: Trouble): boolean {
  return reasons.some(({ code }) => ['frozen', 'ha-disarmed', 'local-manager-stopped'].includes(code));
}

/** Why the first resource is in trouble. The others mostly follow from it. */
export function firstCause([first]: readonly Trouble[]): string {
  return first ? `For ${first.resource}: ${causesOf([first])}` : '';
}

function hasReason(troubles: readonly Trouble[], wanted: Reason['code']): boolean {
  return troubles.some(({ reasons }) => reasons.some(({ code }) => code === wanted));
}
