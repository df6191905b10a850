import { NativeSelect, TextInput } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { memo, useEffect, useRef, type ReactNode } from 'react';
import { useParam } from './use-param';

/** A text filter, kept in the `q` parameter. */
export const SearchFilter = memo(function SearchFilter({ label }: { label: string }): ReactNode {
  const [query = '', setQuery] = useParam('q');
  const input = useRef<HTMLInputElement>(null);
  // The address lags behind the keys, so it only fills the field while nobody is typing there.
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = query;
  }, [query]);
  return (
    <TextInput
      ref={input}
      type="search"
      w={230}
      aria-label={label}
      placeholder={label}
      leftSection={<IconSearch size={14} aria-hidden />}
      defaultValue={query}
      onChange={(event) => setQuery(event.currentTarget.value)}
    />
  );
});

interface ChoiceFilterProps {
  param: string;
  label: string;
  options: readonly (string | { value: string; label: string })[];
}

export function ChoiceFilter({ param, label, options }: ChoiceFilterProps): ReactNode {
  const [value = '', setValue] = useParam(param);
  return (
    <NativeSelect
      aria-label={`Filter by ${label}`}
      maw={180}
      data={[{ value: '', label: `Any ${label}` }, ...options]}
      value={value}
      onChange={(event) => setValue(event.currentTarget.value)}
    />
  );
}
