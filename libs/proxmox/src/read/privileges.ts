import { listOf } from '@berth/model';
import { z } from 'zod';
import { LiveFailure } from '../client/failure';
import type { NodeClient } from '../client/node-client';
import { nullIfAbsent } from './replies';

/** For each path, its privileges, each with whether it reaches the paths below. */
const permissionsSchema = z.record(z.string(), z.record(z.string(), z.coerce.number()));
const aclSchema = z.array(z.object({ path: z.string(), roleid: z.string() }));

/** Proxmox lists each of these whenever the token has any privilege on it. */
const ALWAYS_LISTED = ['/nodes', '/sdn', '/storage', '/vms'];

/** What a token may do. Proxmox leaves out of its lists what a token may not see, with no error. */
export class Privileges {
  private constructor(
    private readonly byPath: z.infer<typeof permissionsSchema>,
    /** Whether the paths on which the token has no privilege at all are known too. */
    readonly isComplete: boolean,
  ) {}

  /** A path without any privilege, as under NoAccess, shows only in the access control list. */
  static async read(client: NodeClient): Promise<Privileges> {
    const granted = await client.get('/access/permissions', permissionsSchema);
    const seesAcl = granted['/access']?.['Sys.Audit'] !== undefined;
    const acl = seesAcl ? await client.get('/access/acl', aclSchema).catch(nullIfAbsent) : null;
    // A role on a pool adds to those on its members, unless it is NoAccess.
    const deciding = (acl ?? []).filter(({ path, roleid }) => !isPool(path) || roleid === 'NoAccess');
    const paths = [...ALWAYS_LISTED, ...deciding.map(({ path }) => path)];
    const empty = Object.fromEntries(paths.map((path) => [path, {}]));
    return new Privileges({ ...empty, ...granted }, acl !== null);
  }

  holds(privilege: string, path = '/'): boolean {
    return this.byPath[path]?.[privilege] !== undefined;
  }

  /** Where at or below `parent` the token lacks a privilege, in words. */
  lackingBelow(parent: string, privilege: string): string[] {
    if (!(this.byPath[parent] ?? this.byPath['/'])?.[privilege])
      return [`${privilege} on ${parent} and below`];
    // A role given further down replaces the inherited one.
    return Object.keys(this.byPath)
      .filter((path) => path.startsWith(`${parent}/`) && !this.holds(privilege, path))
      .map((path) => `${privilege} on ${path}`);
  }

  /** Throws unless the token sees every node and guest. */
  requireAudit(tokenId: string): void {
    const closedPools = Object.entries(this.byPath).filter(
      ([path, privileges]) => isPool(path) && Object.keys(privileges).length === 0,
    );
    const missing = [
      ...(this.holds('Sys.Audit') ? [] : ['Sys.Audit on /']),
      ...this.lackingBelow('/nodes', 'Sys.Audit'),
      ...this.lackingBelow('/vms', 'VM.Audit'),
      ...closedPools.map(([path]) => `VM.Audit on ${path}`),
    ];
    if (missing.length === 0) return;
    const message =
      `The token ${tokenId} lacks ${listOf(missing)}, so Proxmox would hide part of the cluster. ` +
      'Give the role PVEAuditor on /, propagated, to both the token and its user, with no NoAccess below it.';
    throw new LiveFailure('missing-privileges', message);
  }
}

function isPool(path: string): boolean {
  return path.startsWith('/pool/');
}
