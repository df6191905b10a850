import type { Complain, Properties } from '@berth/formats';
import { omit } from 'es-toolkit';
import { asParams, type Params } from '../wire/params';
import { badParameters, failed } from '../wire/wire-error';

const UNKNOWN = 'property is not defined in schema and the schema does not allow additional properties';
const MISSING = 'property is missing and it is not optional';

export function allowOnly(params: Params, keys: readonly string[]): void {
  const unknown = Object.keys(params).filter((key) => !keys.includes(key));
  if (unknown.length > 0) throw badParameters(Object.fromEntries(unknown.map((key) => [key, UNKNOWN])));
}

export function required(params: Params, key: string): string {
  const value = params[key];
  if (value === undefined) throw badParameters({ [key]: MISSING });
  return value;
}

export function requireOneOf(params: Params, key: string, values: readonly string[]): void {
  const value = params[key];
  if (value === undefined || values.includes(value)) return;
  throw badParameters({
    [key]: `value '${value}' does not have a value in the enumeration '${values.join(', ')}'`,
  });
}

/** Runs a reader of Proxmox's files, which is lenient, as strictly as the API checks parameters. */
export function strictly<Value>(read: (complain: Complain) => Value | undefined, idKey: string): Value {
  const errors: Record<string, string> = {};
  const value = read(({ code, key = idKey, message }) => {
    if (code === 'fraction-as-percent') return;
    // What a file's reader goes on to do does not hold for a request.
    errors[key] =
      code === 'missing-key' ? MISSING : message.replace(/ (Proxmox ignores it|It is kept),.*/, '');
  });
  if (value === undefined || Object.keys(errors).length > 0) throw badParameters(errors);
  return value;
}

/** The keys that a PUT's `delete` names. Each must be optional, and not set by the same request. */
export function keysToUnset(params: Params, optional: readonly string[]): string[] {
  const keys = (params.delete ?? '').split(/[,;\s]+/).filter(Boolean);
  for (const key of keys) {
    if (!optional.includes(key)) throw failed(`unable to delete option '${key}'`);
    if (key in params) throw failed(`cannot set and delete property '${key}' at the same time`);
  }
  return keys;
}

/** The reverse of `changedParams`. */
export function mergedParams(before: Properties, params: Params, optional: readonly string[]): Params {
  return omit({ ...asParams(before), ...params }, ['delete', 'digest', ...keysToUnset(params, optional)]);
}
