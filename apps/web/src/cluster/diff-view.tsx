import { COLLECTIONS, keyOf, type Collection, type Diff, type Edit, type ItemOf } from '@berth/model';
import { Text } from '@mantine/core';
import { IconMinus, IconPencil, IconPlus } from '@tabler/icons-react';
import { isEqual, union } from 'es-toolkit';
import { Fragment, type ReactNode } from 'react';
import { fieldLabel, formatValue } from '../draft';
import { Soft, Tag, useShowMore, type Look } from '../ui';
import classes from './diff-view.module.css';

/** Measurements and bookkeeping, which differ in every import and say nothing about the configuration. */
const NOISE = new Set(['usedCpus', 'usedMemory', 'overheadCpus', 'overheadMemory', 'status', 'history']);

const EDIT_LOOKS = {
  added: { label: 'New', tone: 'good', icon: IconPlus },
  changed: { label: 'Changed', tone: 'info', icon: IconPencil },
  removed: { label: 'Removed', tone: 'bad', icon: IconMinus },
} satisfies Record<string, Look>;

interface Entry {
  noun: string;
  name: string;
  /** A guest's own name. */
  label: string | undefined;
  look: Look;
  fields: { field: string; before?: string; after?: string }[];
}

function entryOf(noun: string, name: string, edit: Edit<object>): Entry {
  const { before, after } = edit as Edit<Record<string, unknown>>;
  const fields = union(Object.keys(before ?? {}), Object.keys(after ?? {}))
    .filter((field) => !NOISE.has(field) && !isEqual(before?.[field], after?.[field]))
    .map((field) => ({
      field,
      before: before && formatValue(before[field], field),
      after: after && formatValue(after[field], field),
    }))
    .filter((values) => (before && after) || !['none', name].includes(values.before ?? values.after ?? ''));
  const { name: label } = { ...before, ...after } as { name?: string };
  return {
    noun,
    name,
    label: label === name ? undefined : label,
    fields,
    look: EDIT_LOOKS[before ? (after ? 'changed' : 'removed') : 'added'],
  };
}

function entriesOf(diff: Diff): Entry[] {
  const items = COLLECTIONS.flatMap((collection) =>
    (diff[collection] as Edit<ItemOf<Collection>>[]).map((edit) =>
      entryOf(collection.slice(0, -1), keyOf((edit.after ?? edit.before)!), edit),
    ),
  );
  const options = diff.options ? [entryOf('cluster', 'Options', diff.options)] : [];
  return [...options, ...items].filter(({ fields }) => fields.length > 0);
}

/** What differs between two states of a cluster, item by item and field by field. */
export function DiffView({ diff }: { diff: Diff }): ReactNode {
  const [entries, more] = useShowMore(entriesOf(diff), 20);
  if (entries.length === 0) return <Text c="dimmed">The configuration and the placement are the same.</Text>;
  return (
    <>
      <ul className={classes.list} aria-label="Differences">
        {entries.map(({ noun, name, label, look, fields }) => (
          <li key={`${noun} ${name}`}>
            <div>
              <Tag {...look} /> <Soft>{noun}</Soft> <b>{name}</b> {label}
            </div>
            <dl className={classes.fields}>
              {fields.map(({ field, before, after }) => (
                <Fragment key={field}>
                  <dt>{fieldLabel(field)}</dt>
                  <dd>
                    {before && <del>{before}</del>}
                    {before && after && ' → '}
                    {after && <ins>{after}</ins>}
                  </dd>
                </Fragment>
              ))}
            </dl>
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}
