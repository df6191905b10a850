import {
  isCredential,
  listOf,
  MASK,
  PACEMAKER_SETTINGS,
  parseBoolean,
  parseDuration,
  parseScore,
  Refusal,
  secretsKey,
  TestedNames,
  WITHHELD,
  withSecretsRevised,
  type Block,
  type BlockField,
  type PacemakerOptions,
  type Values,
} from '@berth/model';
import { mapValues, omitBy } from 'es-toolkit';
import type { Draft } from './draft';

type Holder<Field extends BlockField> = Record<Field, Values> &
  Pick<PacemakerOptions, 'blocks' | 'secretRevisions'>;

/**
 * Replaces one field of a resource, a node or the options. A secret goes to the draft's secrets, and any that is
 * given counts as new, so that no answer confirms a guess.
 */
export function withValues<Field extends BlockField, Item extends Holder<Field>>(
  draft: Draft,
  owner: string,
  item: Item,
  field: Field,
  given: Values,
): Item {
  const before: Values = item[field];
  const key = secretsKey(owner, field);
  const known = draft.secretsUnder(key);
  const secrets: Values = {};
  const replaced: string[] = [];
  const isSecret = (name: string, value: string): boolean =>
    field === 'parameters' ||
    (isCredential(name, value) &&
      field !== 'utilization' &&
      !new TestedNames(draft.rules.toArray()).has(name));
  const values = mapValues(given, (value, name) => {
    if (value === WITHHELD || (value === MASK && before[name] !== MASK)) throw noStoredValue(name, value);
    if (value === MASK) {
      if (known && Object.hasOwn(known, name)) secrets[name] = known[name]!;
      return MASK;
    }
    if (!isSecret(name, value)) return value;
    secrets[name] = value;
    draft.typedSecrets.add(`${key} ${name}`);
    if (before[name] === MASK) replaced.push(`${field}.${name}`);
    return MASK;
  });
  draft.setSecrets(key, secrets);
  // Parameters that differ by node are meant to stay.
  const blocks = field === 'parameters' ? {} : withoutOverrides(item.blocks, field, before, given);
  return withSecretsRevised({ ...item, ...blocks, [field]: values }, replaced);
}

function noStoredValue(name: string, value: string): Refusal {
  const cause =
    value === WITHHELD
      ? `A link leaves out the value of ${name}.`
      : `${name} has no stored value for ${MASK} to stand for.`;
  return new Refusal('no-stored-value', `${cause} Type its value.`);
}

/** A name that an edit sets or removes in the main block leaves the other blocks, which could override it. */
function withoutOverrides(
  blocks: Block[] | undefined,
  field: BlockField,
  before: Values,
  after: Values,
): { blocks?: Block[] } {
  const isEdited = (name: string): boolean => before[name] !== after[name];
  const overrides = (block: Block): boolean =>
    block.field === field && Object.keys(block.values ?? {}).some(isEdited);
  if (!blocks?.some(overrides)) return {};
  const cleaned = (block: Block): Block => ({
    ...block,
    values: omitBy(block.values!, (_, name) => isEdited(name)) as Values,
  });
  return { blocks: blocks.map((block) => (overrides(block) ? cleaned(block) : block)) };
}

const SYNTAX = {
  boolean: { parse: parseBoolean, expected: 'true or false' },
  score: { parse: parseScore, expected: 'a whole number or INFINITY' },
  duration: { parse: parseDuration, expected: 'a duration, such as 90s or 5min' },
};

/** Pacemaker would silently use the default in place of a value that it cannot read. Values already there may stay. */
export function requireReadable(
  scope: keyof typeof PACEMAKER_SETTINGS,
  before: Values,
  after: Values | undefined,
): void {
  for (const { name, takes } of PACEMAKER_SETTINGS[scope]) {
    const value = after?.[name];
    if (value === undefined || value === before[name]) continue;
    const isChoice = typeof takes !== 'string';
    if (
      isChoice
        ? takes.some((word) => word.toLowerCase() === value.toLowerCase())
        : SYNTAX[takes].parse(value) !== undefined
    )
      continue;
    const expected = isChoice ? `one of ${listOf(takes, takes.length)}` : SYNTAX[takes].expected;
    throw new Refusal('invalid-value', `${name} takes ${expected}, not "${value}".`);
  }
}

export function requireAmounts(utilization: Values = {}): void {
  for (const [name, value] of Object.entries(utilization)) {
    if (!/^\d{1,9}$/.test(value))
      throw new Refusal('invalid-value', `The utilization ${name} takes a whole number, not "${value}".`);
  }
}
