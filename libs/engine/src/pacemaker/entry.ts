/** Looks up a name that a user chose, which may be one that every object inherits. */
export function entry<Value>(record: Record<string, Value> | undefined, name: string): Value | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}
