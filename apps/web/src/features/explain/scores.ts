import { formatScore, type Explanation, type Manager, type Verdict } from '@berth/model';

export function scoreText(score: number | null, manager: Manager): string {
  if (score === null) return '–';
  if (manager === 'pacemaker') return formatScore(score);
  return Number.isInteger(score) ? String(score) : score.toFixed(3);
}

/** How good each candidate is among a resource's candidates, from 0 for the worst to 1 for the best. */
export function meritScale({ verdicts, better }: Explanation): (verdict: Verdict) => number {
  const scores = verdicts.flatMap(({ score, refusals }) =>
    score === null || refusals.length > 0 ? [] : score,
  );
  const [low, high] = [Math.min(...scores), Math.max(...scores)];
  return ({ score }) => {
    if (score === null) return 0;
    if (low === high) return 1;
    const position = (score - low) / (high - low);
    return better === 'higher' ? position : 1 - position;
  };
}
