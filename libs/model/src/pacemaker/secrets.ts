import { mapValues } from 'es-toolkit';
import type { Values } from './values';

/** Stands for an agent parameter's value everywhere but in `cluster.secrets`. */
export const MASK = '********';

export function maskValues(values: Values): Values {
  return mapValues(values, () => MASK);
}

/** A change without its agent parameters, fit for history and logs. Any other change is returned as it is. */
export function maskChange<Change extends { op: string }>(change: Change): Change {
  const field = change.op === 'add-resource' ? 'resource' : 'settings';
  const holder = (change as Partial<Record<typeof field, { parameters?: Values }>>)[field];
  if (!holder?.parameters) return change;
  return { ...change, [field]: { ...holder, parameters: maskValues(holder.parameters) } };
}

/** Where `cluster.secrets` holds the passwords of an item's kept XML. No id contains a slash. */
export function keptSecretsKey(owner: string): string {
  return `${owner}/kept`;
}
