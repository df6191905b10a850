import type { Refusal } from '@berth/model';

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

const WORDS: Record<string, string> = {
  'location-rules-on': GROUPS_MIGRATED,
  'location-rules-off': GROUPS_NOT_MIGRATED,
};

const MEMBER_WORDS: Record<string, string> = {
  'unknown-resource': 'cannot use unmanaged resource(s)',
  'unknown-node': 'cannot use non-existent node(s)',
};

/** Proxmox's words come on the first line, and Berth's explanation on the next. */
export function inProxmoxWords({ code, message }: Refusal, rule?: string): string {
  if (code === 'rule-conflict' && rule) return `400 Rule '${rule}' is invalid.\nresources: ${message}`;
  if (code in MEMBER_WORDS) return `${MEMBER_WORDS[code]}\n${message}`;
  return WORDS[code] ?? message;
}
