import type { Complain } from '@berth/formats';
import { Refusal, textSchema } from '@berth/model';
import type { Params } from '../wire/params';
import { badParameters, failed, WireError } from '../wire/wire-error';
import type { View } from './view';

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

/** A parameter may be given in both the path and the body, if it is the same. */
export function withPathParam(params: Params, key: string, value: string): Params {
  if (!textSchema.safeParse(value).success) throw badParameters({ [key]: 'invalid format' });
  if ((params[key] ?? value) !== value)
    throw badParameters({ [key]: 'duplicate parameter with conflicting values' });
  return { ...params, [key]: value };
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

export interface Keys {
  required: readonly string[];
  optional: readonly string[];
}

/** The items of a list parameter. */
export function itemsIn(text = ''): string[] {
  return text.split(/[,;\s]+/).filter(Boolean);
}

export function keysToUnset(params: Params, keys: Keys): string[] {
  const unset = itemsIn(params.delete);
  for (const key of unset) {
    if (keys.required.includes(key)) throw failed(`unable to delete required option '${key}'`);
    if (!keys.optional.includes(key)) throw failed(`no such option '${key}'`);
  }
  return unset;
}

/** Runs what Proxmox does under its lock, where every failure begins with the words `failure`. */
export function underLock({ quorate }: View, failure: string, work: () => unknown): void {
  try {
    if (!quorate) throw failed('cluster not ready - no quorum?');
    work();
  } catch (error) {
    const isFailure = error instanceof Refusal || (error instanceof WireError && error.status === 500);
    throw isFailure ? failed(`${failure}: ${error.message}`) : error;
  }
}
