import { ApiError, type Entry } from './state';

/** A parameter's format, by name. A name that ends in `!` is required. */
export type Parameters = Record<string, RegExp>;

const listOf = (item: string) => new RegExp(`^${item}(,${item})*$`);

export const FLAG = /^[01]$/;
export const COUNT = /^\d+$/;
export const TEXT = /^[^]{0,4096}$/;
export const CONFIG_ID = /^[a-z][a-z0-9_-]+$/i;
export const SID = /^(vm|ct):\d+$/;
export const NODE = /^[a-z0-9-]+$/i;
export const SID_LIST = listOf('(vm|ct):\\d+');
export const NODE_LIST = listOf('[A-Za-z0-9-]+(:\\d+)?');
export const EDIT = { delete: listOf('[a-z][a-z_-]+'), digest: /^[0-9a-f]{40}$/ };

/** Checks parameters as Proxmox's schema does, and gives flags and counts as numbers. */
export function verify(given: Record<string, string>, parameters: Parameters): Entry {
  const errors: Record<string, string> = {};
  const entry: Entry = {};
  for (const [key, value] of Object.entries(given)) {
    const format = parameters[key] ?? parameters[`${key}!`];
    if (!format)
      errors[key] = 'property is not defined in schema and the schema does not allow additional properties';
    else if (!format.test(value)) errors[key] = 'invalid format';
    entry[key] = format === FLAG || format === COUNT ? Number(value) : value;
  }
  for (const key of Object.keys(parameters).filter((name) => name.endsWith('!'))) {
    if (!(key.slice(0, -1) in given)) errors[key.slice(0, -1)] = 'property is missing and it is not optional';
  }
  if (Object.keys(errors).length > 0) throw new ApiError(400, 'Parameter verification failed.', errors);
  return entry;
}
