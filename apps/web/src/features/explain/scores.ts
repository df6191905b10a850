import { becauseOf, formatScore, type Explanation, type Manager, type Verdict } from '@berth/model';

const SCORE_FORMATS: Record<Manager, (score: number) => string> = {
  proxmox: (score) => (Number.isInteger(score) ? String(score) : score.toFixed(3)),
  pacemaker: formatScore,
};

export function scoreText(score: number | null, manager: Manager): string {
  return score === null ? '–' : SCORE_FORMATS[manager](score);
}

/** What the manager does not know of a node, apart from whatever its rules forbid. */
export const cannotStartHere = ({ obstacles }: Verdict): string | undefined =>
  obstacles && becauseOf('Cannot start here', obstacles);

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
