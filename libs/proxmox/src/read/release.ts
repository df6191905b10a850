import { z } from 'zod';
import type { Configuration } from './replies';

export const releaseSchema = z
  .object({
    version: z.string().describe('Of the node that was read.'),
    placesBy: z
      .enum(['groups', 'unconverted-groups', 'rules'])
      .describe('Proxmox VE 8; 9 with groups that it has not converted yet; or 9.'),
  })
  .meta({ id: 'Release' });
export type Release = z.infer<typeof releaseSchema>;

export function releaseOf(version: string, { rules, groups }: Configuration): Release {
  return { version, placesBy: !rules ? 'groups' : groups?.length ? 'unconverted-groups' : 'rules' };
}

/** A version that is not known counts as the newest. */
export function isBefore(version: string | null, other: string): boolean {
  return version !== null && version.localeCompare(other, 'en', { numeric: true }) < 0;
}
