import type { Simulation } from '@berth/engine';
import type { Trouble } from '@berth/model';
import { uniq } from 'es-toolkit';

/** What is stranded, or still runs on a node in maintenance. No placement cures a resource in error. */
export function troublesOf(simulation: Simulation): Trouble[] {
  return simulation.standing().troubles.filter(({ kind }) => kind !== 'error');
}

export function strandedOf(simulation: Simulation): string[] {
  return troublesOf(simulation).flatMap(({ kind, resource }) => (kind === 'stranded' ? [resource] : []));
}

export function rulesBehind(troubles: readonly Trouble[]): string[] {
  return uniq(troubles.flatMap(({ reasons }) => reasons.flatMap(({ rules = [] }) => rules)));
}

/** Lost quorum need not be the cause of trouble: Pacemaker can be told to ignore it. */
export function lacksQuorum(troubles: readonly Trouble[]): boolean {
  return troubles.some(({ reasons }) => reasons.some(({ code }) => code === 'no-quorum'));
}
