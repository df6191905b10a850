import { formatScore, INFINITY, type PacemakerCluster, type Role } from '@berth/model';
import { Autocomplete, Select } from '@mantine/core';
import { useMemo, type ReactNode } from 'react';
import { ChoiceField, parseCount, useParsedInput, type FieldProps } from '../../ui';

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

/** Stricter than Pacemaker, which reads `1k` as 1. It takes `INF`, as its shells do. */
export function readScore(text: string): number | undefined {
  const [, sign, size = ''] = /^([+-]?)(.*)$/.exec(text) ?? [];
  const amount = /^inf(inity)?$/i.test(size) ? INFINITY : parseCount(size);
  if (amount === undefined || amount > INFINITY) return undefined;
  return sign === '-' ? 0 - amount : amount;
}

export const SCORE_EXPECTED = 'A whole number up to a million, INFINITY or -INFINITY.';

export function ScoreField(props: FieldProps<number>): ReactNode {
  const input = useParsedInput({ ...props, parse: readScore, format: formatScore, expected: SCORE_EXPECTED });
  return (
    <Autocomplete
      label={props.label}
      data={['INFINITY', '-INFINITY']}
      comboboxProps={{ withinPortal: false, keepMounted: false }}
      {...input}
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
