import type { Diff } from '@berth/model';
import { Text } from '@mantine/core';
import { IconMinus, IconPencil, IconPlus } from '@tabler/icons-react';
import { Fragment, type ReactNode } from 'react';
import { Soft, Tag, useShowMore, type Look } from '../ui';
import classes from './diff-view.module.css';
import { differencesIn, type Difference } from './differences';

const EDIT_LOOKS: Record<Difference['kind'], Look> = {
  added: { label: 'New', tone: 'good', icon: IconPlus },
  changed: { label: 'Changed', tone: 'info', icon: IconPencil },
  removed: { label: 'Removed', tone: 'bad', icon: IconMinus },
};

/** What differs between two states of a cluster, item by item and field by field. */
export function DiffView({ diff }: { diff: Diff }): ReactNode {
  const [entries, more] = useShowMore(differencesIn(diff), 20);
  if (entries.length === 0) return <Text c="dimmed">The configuration and the placement are the same.</Text>;
  return (
    <>
      <ul className={classes.list} aria-label="Differences">
        {entries.map(({ noun, name, label, kind, fields }) => (
          <li key={`${noun} ${name}`}>
            <div>
              <Tag {...EDIT_LOOKS[kind]} /> <Soft>{noun}</Soft> <b>{name}</b> {label}
            </div>
            <dl className={classes.fields}>
              {fields.map(({ field, before, after }) => (
                <Fragment key={field}>
                  <dt>{field}</dt>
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
