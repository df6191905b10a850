import { listOf } from '@berth/model';
import { difference, union } from 'es-toolkit';

/** An improvement is told once it has lasted. Each relapse soon after doubles that time. */
const SHORTEST_HOLD_MS = 30_000;
const LONGEST_HOLD_MS = 30 * 60_000;
const RELAPSE_WITHIN_MS = 60 * 60_000;

/** For each kind: the page that helps, and the words for subjects that have left it. */
const KINDS = {
  verdict: { page: '/resilience', cleared: null },
  resources: { page: '', cleared: 'No longer in trouble' },
  rules: { page: '/rules', cleared: 'No longer dropped' },
  stale: { page: '/settings', cleared: null },
  prediction: { page: '/settings', cleared: null },
};
export type AlertKind = keyof typeof KINDS;

/** How one side of a cluster stands. A higher level, or a further subject, is worse. */
export interface Alert {
  level: number;
  subjects: string[];
  message: string;
}
export type Alerts = Record<AlertKind, Alert>;

interface Told extends Omit<Alert, 'message'> {
  /** Epoch milliseconds. */
  betterSince?: number;
  improvedAt?: number;
  relapses: number;
}
export type Announced = Partial<Record<AlertKind, Told>>;

export interface News {
  kind: AlertKind;
  trend: 'worse' | 'better';
  message: string;
  /** Below the cluster's address in the dashboard. */
  page: string;
}

const ALL_WELL: Told = { level: 0, subjects: [], relapses: 0 };

/**
 * What is new since `before` was announced. A worsening is told at once. While a cluster flaps, no
 * improvement lasts long enough to be told, and so no relapse is news.
 */
export function newsOf(
  before: Announced,
  alerts: Alerts,
  now: number,
): { news: News[]; announced: Announced; dueAt: number } {
  const news: News[] = [];
  const announced: Announced = {};
  let dueAt = Infinity;
  for (const [kind, { level, subjects, message }] of Object.entries(alerts) as [AlertKind, Alert][]) {
    const { page, cleared } = KINDS[kind];
    const { betterSince = now, ...told } = before[kind] ?? ALL_WELL;
    const gone = difference(told.subjects, subjects);
    const lastsAt = betterSince + Math.min(SHORTEST_HOLD_MS * 2 ** told.relapses, LONGEST_HOLD_MS);
    if (level > told.level || difference(subjects, told.subjects).length > 0) {
      const { improvedAt = 0, relapses } = told;
      news.push({ kind, trend: 'worse', message, page });
      announced[kind] = {
        level: Math.max(level, told.level),
        // A prediction that missed is an event, from which nothing recovers.
        subjects: kind === 'prediction' ? subjects : union(told.subjects, subjects),
        relapses: now - improvedAt < RELAPSE_WITHIN_MS ? relapses + 1 : told.improvedAt ? 0 : relapses,
      };
      dueAt = now;
    } else if (kind === 'prediction' || (level === told.level && gone.length === 0)) {
      announced[kind] = told;
    } else if (now < lastsAt) {
      announced[kind] = { ...told, betterSince };
      dueAt = Math.min(dueAt, lastsAt);
    } else {
      news.push({
        kind,
        trend: 'better',
        message: cleared ? `${cleared}: ${listOf(gone, 5)}.` : message,
        page,
      });
      announced[kind] = { level, subjects, improvedAt: now, relapses: told.relapses };
    }
  }
  return { news, announced, dueAt };
}
