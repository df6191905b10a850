import type { ProxmoxOptions } from '@berth/model';
import { optionProperties, propertyString } from '../config/options';

/** What tells datacenter.cfg from other files. Only `crs` and `ha` are read, and no other line is ever quoted. */
export const DATACENTER_KEYS = new Set(
  `bwlimit consent-text console crs description email_from fencing ha http_proxy keyboard language mac_prefix
   max_workers migration migration_unsecure next-id notify registered-tags replication tag-style u2f
   user-tag-access webauthn`.split(/\s+/),
);

/** The `crs` and `ha` lines, for the options that are not at their defaults. */
export function writeDatacenter(options: ProxmoxOptions): string {
  return (['crs', 'ha'] as const)
    .map((key) => [key, propertyString(optionProperties(key, options))])
    .filter(([, value]) => value !== '')
    .map(([key, value]) => `${key}: ${value}\n`)
    .join('');
}
