import { listOf } from '@berth/model';
import { z } from 'zod';
import { LiveFailure } from '../client/failure';

/** For each path, its privileges, each with whether it reaches the paths below. */
export const permissionsSchema = z.record(z.string(), z.record(z.string(), z.coerce.number()));
type Permissions = z.infer<typeof permissionsSchema>;

/** Throws unless the token sees everything. Proxmox leaves out what a token may not see, with no error. */
export function requireFullSight(permissions: Permissions, tokenId: string): void {
  const missing = [
    ...lacking(permissions, '/', 'Sys.Audit'),
    ...lackingBelow(permissions, '/nodes', 'Sys.Audit'),
    ...lackingBelow(permissions, '/vms', 'VM.Audit'),
  ];
  if (missing.length === 0) return;
  const message =
    `The token ${tokenId} lacks ${listOf(missing)}, so Proxmox would hide part of the cluster. ` +
    'Give the role PVEAuditor on /, propagated, to both the token and its user.';
  throw new LiveFailure('missing-privileges', message);
}

export function holds(permissions: Permissions, privilege: 'Sys.Console' | 'Sys.Modify'): boolean {
  return lacking(permissions, '/', privilege).length === 0;
}

function lacking(permissions: Permissions, path: string, privilege: string): string[] {
  return permissions[path]?.[privilege] === undefined ? [`${privilege} on ${path}`] : [];
}

function lackingBelow(permissions: Permissions, parent: string, privilege: string): string[] {
  const propagated = (permissions[parent] ?? permissions['/'])?.[privilege];
  if (!propagated) return [`${privilege} on ${parent} and below`];
  // A role given further down replaces the inherited one.
  return Object.keys(permissions)
    .filter((path) => path.startsWith(`${parent}/`))
    .flatMap((path) => lacking(permissions, path, privilege));
}
