/** An error as Proxmox gives it. Clients match on its words, so they are Proxmox's own. */
export class WireError extends Error {
  override readonly name = 'WireError';

  constructor(
    readonly status: number,
    message: string,
    /** What is wrong with each parameter. */
    readonly errors?: Record<string, string>,
  ) {
    super(message);
  }
}

export function badParameters(errors: Record<string, string>): WireError {
  return new WireError(400, 'Parameter verification failed.', errors);
}

/** Proxmox has no 404 or 409 for HA objects. */
export function failed(message: string): WireError {
  return new WireError(500, message);
}

export const GROUPS_MIGRATED = 'ha groups have been migrated to rules';
export const GROUPS_NOT_MIGRATED = 'ha groups have not been migrated yet';
export const STALE_DIGEST = 'detected modified configuration';
