import { formatScore, parseScore, type PacemakerCluster, type Role } from '@berth/model';
import { Autocomplete, Select } from '@mantine/core';
import { useMemo, useState, type ReactNode } from 'react';
import { ChoiceField, type FieldProps } from '../../ui';

export function RoleField({ value, onChange, label }: FieldProps<Role | undefined>): ReactNode {
  return (
    <ChoiceField
      label={label}
      options={{ Started: 'Any', Promoted: 'Promoted', Unpromoted: 'Unpromoted', Stopped: 'Stopped' }}
      value={value ?? 'Started'}
      onChange={(role) => onChange(role === 'Started' ? undefined : role)}
    />
  );
}

const SCORE = /^[+-]?(\d+|infinity)$/i;

/** While its text is not a score, the value stays as it was. */
export function ScoreField({ value, onChange, ...props }: FieldProps<number>): ReactNode {
  const [text, setText] = useState(formatScore(value));
  return (
    <Autocomplete
      {...props}
      data={['INFINITY', '-INFINITY']}
      comboboxProps={{ withinPortal: false, keepMounted: false }}
      value={text}
      error={!SCORE.test(text.trim()) && 'A whole number, INFINITY or -INFINITY.'}
      onChange={(typed) => {
        setText(typed);
        if (SCORE.test(typed.trim())) onChange(parseScore(typed)!);
      }}
    />
  );
}

/** One resource, template or tag. What is inside a clone is reached through the clone. */
export function MemberField({
  cluster,
  value,
  onChange,
  ...props
}: FieldProps<string | undefined> & { cluster: PacemakerCluster }): ReactNode {
  const names = useMemo(() => {
    const cloned = new Set<string | undefined>();
    for (const { id, kind, parent } of cluster.resources)
      if (kind === 'clone' || cloned.has(parent)) cloned.add(id);
    const ids = cluster.resources.filter(({ parent }) => !cloned.has(parent)).map(({ id }) => id);
    return [...ids, ...Object.keys(cluster.options.tags)];
  }, [cluster]);
  return (
    <Select
      {...props}
      searchable
      limit={40}
      allowDeselect={false}
      comboboxProps={{ withinPortal: false, keepMounted: false }}
      data={value && !names.includes(value) ? [value, ...names] : names}
      value={value ?? null}
      onChange={(id) => onChange(id ?? undefined)}
    />
  );
}
