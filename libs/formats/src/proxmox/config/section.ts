import { LIMITS, unknownKeysSchema, type Finding } from '@berth/model';
import { quote } from '../../report';
import type { Field } from './fields';
import type { Syntax } from './values';

export type Properties = Record<string, string | number>;

/** A rule, group or resource in Proxmox's own words, which its files and its API share. */
export interface Section {
  type: string;
  id: string;
  properties: Properties;
}

/** An error loses the whole section. A warning concerns one key. */
export interface Complaint extends Pick<Finding, 'severity' | 'code' | 'message'> {
  key?: string;
}
export type Complain = (complaint: Complaint) => void;

type ValueOf<Given> = Given extends Field<infer Value> ? Value : never;

/** Takes a section's properties one by one. Those that nobody takes are its unknown keys. */
export class SectionReader {
  private readonly rest: Map<string, string | number>;

  constructor(
    private readonly section: Section,
    private readonly complain: Complain,
  ) {
    this.rest = new Map(Object.entries(section.properties));
  }

  has(key: string): boolean {
    return this.rest.has(key);
  }

  id(syntax: Syntax<string>, text = this.section.id): string | undefined {
    const id = syntax.read(text);
    if (id === undefined) this.reject('invalid-id', `its id must be ${syntax.expected}`);
    return id;
  }

  /** Gives undefined for a key that is absent or invalid. */
  read<Fields extends Record<Key, Field>, Key extends keyof Fields & string>(
    fields: Fields,
    key: Key,
  ): ValueOf<Fields[Key]> | undefined {
    const { syntax, need } = fields[key] as Field<ValueOf<Fields[Key]>>;
    const text = this.take(key);
    if (text === undefined) {
      if (need === 'required') this.reject('missing-key', `it has no "${key}"`, key);
      return undefined;
    }
    const value = syntax.read(text);
    if (value !== undefined) return value;
    const cause = mismatch(key, text, syntax);
    if (need === 'optional')
      this.warn('invalid-value', `${cause}. Proxmox ignores it, and so does Berth.`, key);
    else this.reject('invalid-section', cause, key);
    return undefined;
  }

  unknownKeys(): { unknownKeys?: Record<string, string> } {
    if (this.rest.size === 0) return {};
    const unknownKeys: Record<string, string> = {};
    for (const [key, value] of this.rest) {
      if (key !== '__proto__' && unknownKeysSchema.safeParse({ [key]: String(value) }).success) {
        unknownKeys[key] = String(value);
        this.warn('unknown-key', `the key ${quote(key)} is unknown. It is kept, and has no effect.`, key);
      } else {
        this.reject(
          'invalid-section',
          `${quote(key)} must be a line of up to ${LIMITS.textLength} characters`,
          key,
        );
      }
    }
    return { unknownKeys };
  }

  warn(code: string, message: string, key?: string): void {
    this.complain({ severity: 'warning', code, message: `In ${this.title}, ${message}`, key });
  }

  private reject(code: string, cause: string, key?: string): void {
    this.complain({ severity: 'error', code, message: `${this.title} cannot be read: ${cause}.`, key });
  }

  private take(key: string): string | undefined {
    const value = this.rest.get(key);
    this.rest.delete(key);
    return value?.toString();
  }

  private get title(): string {
    return quote(`${this.section.type}: ${this.section.id}`);
  }
}

export function mismatch(key: string, text: string, { expected }: Syntax<unknown>): string {
  return `"${key}" must be ${expected}, not ${quote(text)}`;
}

/** The properties that are set, then the unknown keys that do not clash with any known one. */
export function propertiesOf(
  known: Record<string, string | number | undefined>,
  unknownKeys: Record<string, string> = {},
): Properties {
  const properties: Properties = {};
  for (const [key, value] of Object.entries(known)) if (value !== undefined) properties[key] = value;
  for (const [key, value] of Object.entries(unknownKeys))
    if (!Object.hasOwn(known, key)) properties[key] = value;
  return properties;
}

/** A setting as Proxmox stores it: absent at its default, and a flag as 0 or 1. */
export function unlessDefault(
  value: string | number | boolean,
  byDefault: typeof value,
): string | number | undefined {
  if (value === byDefault) return undefined;
  return typeof value === 'boolean' ? Number(value) : value;
}
