import type { Reason } from './reason';

/** One sentence from a lead and its causes: "Cannot start here: its disk is on local-lvm of pve1." */
export function becauseOf(lead: string, causes: readonly Pick<Reason, 'message'>[]): string {
  const clauses = causes.map(({ message }) =>
    message.replace(/^(Its?|The) /, (word) => word.toLowerCase()).replace(/\.$/, ''),
  );
  return `${lead}${clauses.length > 0 ? `: ${clauses.join('; ')}` : ''}.`;
}

/** The obstacles as one reason, with every cure that they name. */
export function withObstacles(reason: Reason, obstacles: readonly Reason[]): Reason {
  const cures = [...new Set(obstacles.flatMap(({ cure }) => cure ?? []))];
  const message = becauseOf(reason.message.replace(/\.$/, ''), obstacles);
  return { ...reason, message, ...(cures.length > 0 && { cure: cures.join(' ') }) };
}
