import { z } from 'zod';
import type { Change } from './change';
import type { Cluster, Resource } from './cluster';

// A risk is accepted in the resource's comment. So it is kept in the cluster's own files, goes through the draft
// and the history like any edit, and shows in the manager's own tools.

const MARK = /(?:^|\s)Accepted risk: (\S.*)$/s;

export const acceptedRiskSchema = z
  .object({ resource: z.string().describe('It may be down for as long as its node is.'), reason: z.string() })
  .meta({ id: 'AcceptedRisk' });
export type AcceptedRisk = z.infer<typeof acceptedRiskSchema>;

export function acceptedRisks({ resources }: Cluster): AcceptedRisk[] {
  const risks: AcceptedRisk[] = [];
  for (const { id, comment } of resources) {
    const reason = comment && MARK.exec(comment)?.[1];
    if (reason) risks.push({ resource: id, reason });
  }
  return risks;
}

/** Accepts a resource's risk, or with a null `reason` no longer does. The rest of its comment stays. */
export function acceptRisk({ id, comment = '' }: Resource, reason: string | null): Change {
  const parts = [comment.replace(MARK, ''), reason === null ? '' : `Accepted risk: ${reason}`];
  return { op: 'set-resource', resource: id, settings: { comment: parts.join(' ').trim() || null } };
}
