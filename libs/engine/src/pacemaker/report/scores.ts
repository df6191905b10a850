import { Refusal, type ScorePart, type Scores } from '@berth/model';
import type { Run } from '../run';
import type { Host } from '../state/host';
import type { LedgerEntry, Unit } from '../state/unit';
import { ABSENT } from '../table';
import { judgeOn } from './spokesmen';

export function scoreOn({ reported, table }: Unit, { index }: Host): number | null {
  const score = (reported ?? table)[index]!;
  return score === ABSENT ? null : score;
}

export function allScores(deciding: Run): Scores {
  const run = deciding.skippedScores ? deciding.again({ allScores: true }) : deciding;
  if (run.isExhausted && !deciding.isExhausted) {
    throw new Refusal(
      'past-limit',
      'The colocation chains are too long to list every score. Ask for one resource.',
    );
  }
  const scores: Scores = {};
  for (const { id, kind } of run.cluster.resources) {
    const units = kind === 'primitive' ? run.copiesOf(id) : [];
    if (units.length === 0) continue;
    const row: Scores[string] = (scores[id] = {});
    for (const host of run.hosts) {
      const score = scoreOn(judgeOn(units, host), host);
      if (score !== null) row[host.name] = score;
    }
  }
  return scores;
}

export function partsOn({ ledger = [], reportedEntries = Infinity }: Unit, host: Host): ScorePart[] {
  const isPart = (entry: LedgerEntry, i: number): boolean =>
    entry.host === host && entry.value !== 0 && i < reportedEntries;
  return ledger.filter(isPart).map(({ value, why }) => ({ ...why(host), value }));
}
