import { anyText, count, flag, memberList, nodeList, oneLine, oneOf, sectionId, type Syntax } from './values';

export interface Field<Value = unknown> {
  syntax: Syntax<Value>;
  /** Like Proxmox, an optional key falls back on its default if it is invalid. An `exact` one is refused instead. */
  need: 'required' | 'optional' | 'exact';
}

const required = <Value>(syntax: Syntax<Value>): Field<Value> => ({ syntax, need: 'required' });
const optional = <Value>(syntax: Syntax<Value>): Field<Value> => ({ syntax, need: 'optional' });
const exact = <Value>(syntax: Syntax<Value>): Field<Value> => ({ syntax, need: 'exact' });

const requestedState = oneOf({
  started: 'started',
  enabled: 'started',
  stopped: 'stopped',
  disabled: 'disabled',
  ignored: 'ignored',
});
const closeness = oneOf(
  { positive: 'together', negative: 'separate', together: 'together', separate: 'separate' },
  'positive or negative',
);

export const RULE_FIELDS = {
  resources: required(memberList),
  disable: optional(flag),
  comment: optional(anyText),
};

/** Every key of Proxmox's HA sections. Reading, writing and the API's key lists all follow it. */
export const FIELDS = {
  'node-affinity': {
    ...RULE_FIELDS,
    nodes: required(nodeList),
    strict: optional(flag),
    // To fall back on the default would turn a misspelt "negative" into its opposite.
    affinity: exact(oneOf({ positive: 'positive', negative: 'negative' })),
  },
  'resource-affinity': { ...RULE_FIELDS, affinity: required(closeness) },
  group: {
    nodes: required(nodeList),
    restricted: optional(flag),
    nofailback: optional(flag),
    comment: optional(oneLine),
  },
  resource: {
    state: optional(requestedState),
    group: optional(sectionId),
    failback: optional(flag),
    'auto-rebalance': optional(flag),
    max_restart: optional(count),
    max_relocate: optional(count),
    comment: optional(oneLine),
  },
};

/** What only the first proposal of rules had. No release reads it. */
export const PROPOSED_FIELDS = {
  services: RULE_FIELDS.resources,
  state: optional(oneOf({ enabled: true, disabled: false })),
};

export type SectionKind = keyof typeof FIELDS;

/** A value for each key of a section, so that the compiler finds a key that is not written. */
export type Written<Kind extends SectionKind> = Record<
  keyof (typeof FIELDS)[Kind],
  string | number | undefined
>;

const keysOf = (fields: Record<string, Field>, test: (field: Field) => boolean): string[] =>
  Object.keys(fields).filter((key) => test(fields[key]!));

export function sectionKeys(kind: SectionKind): { required: string[]; optional: string[] } {
  return {
    required: keysOf(FIELDS[kind], ({ need }) => need === 'required'),
    optional: keysOf(FIELDS[kind], ({ need }) => need !== 'required'),
  };
}

const TABLES: Record<string, Field>[] = [...Object.values(FIELDS), PROPOSED_FIELDS];

export const KNOWN_KEYS: ReadonlySet<string> = new Set(TABLES.flatMap((fields) => Object.keys(fields)));

/** The keys that the API gives as numbers. */
export const NUMERIC_KEYS: ReadonlySet<string> = new Set(
  TABLES.flatMap((fields) => keysOf(fields, ({ syntax }) => syntax === flag || syntax === count)),
);
