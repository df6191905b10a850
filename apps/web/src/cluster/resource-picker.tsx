import type { Cluster } from '@berth/model';
import { Combobox, Group, Pill, PillsInput, useCombobox } from '@mantine/core';
import { union } from 'es-toolkit';
import { useMemo, useState, type ReactNode } from 'react';
import { MANAGERS } from '../managers';
import { compareNaturally, countOf, Id, matcher, Soft, useShowMore } from '../ui';
import { asProxmox, keywordsOf, labelOf, nameOf, selectorsOf } from './catalog';

interface ResourcePickerProps {
  label: string;
  cluster: Cluster;
  value: readonly string[];
  onChange: (ids: string[]) => void;
  error?: ReactNode;
}

interface Choice {
  key: string;
  title: string;
  note: string;
  keywords: string;
  ids: string[];
}

const MOST_CHOICES = 40;

/** Every tag and pool, then every resource. */
function choicesOf(cluster: Cluster): Choice[] {
  const sets = new Map<string, string[]>();
  for (const resource of asProxmox(cluster)?.resources ?? []) {
    for (const name of selectorsOf(resource)) {
      if (!sets.has(name)) sets.set(name, []);
      sets.get(name)!.push(resource.id);
    }
  }
  return [
    ...[...sets]
      .sort(([a], [b]) => compareNaturally(a, b))
      .map(([key, ids]) => ({ key, title: key, note: countOf(ids.length, 'resource'), keywords: key, ids })),
    ...cluster.resources.map((resource) => ({
      key: resource.id,
      title: nameOf(resource) ?? resource.id,
      note: nameOf(resource) ? resource.id : resource.kind,
      keywords: keywordsOf(resource),
      ids: [resource.id],
    })),
  ];
}

/** Picks resources by id or name, or all those with a tag or in a pool. */
export function ResourcePicker({ label, cluster, value, onChange, error }: ResourcePickerProps): ReactNode {
  const [query, setQuery] = useState('');
  const combobox = useCombobox({ onDropdownClose: () => combobox.resetSelectedOption() });
  const isOpen = combobox.dropdownOpened;
  const choices = useMemo(() => (isOpen ? choicesOf(cluster) : []), [cluster, isOpen]);
  const [pills, more] = useShowMore(value, 24);
  const picked = new Set(value);
  const matches = matcher(query);
  // What matches by its own name comes before what matches only by a tag, a pool or a comment.
  const isNamed = ({ key, title }: Choice): number => Number(matches(`${key} ${title}`));
  const offered = choices
    .filter(({ ids, keywords }) => matches(keywords) && !ids.every((id) => picked.has(id)))
    .sort((a, b) => isNamed(b) - isNamed(a))
    .slice(0, MOST_CHOICES);

  const pick = (choice: Choice | undefined): void => {
    if (choice) onChange(union(value, choice.ids));
    setQuery('');
    combobox.closeDropdown();
  };

  return (
    <Combobox store={combobox} onOptionSubmit={(key) => pick(offered.find((one) => one.key === key))}>
      <Combobox.DropdownTarget>
        <PillsInput label={label} error={error} onClick={() => combobox.openDropdown()}>
          <Pill.Group gap={4}>
            {pills.map((id) => (
              <Pill
                key={id}
                title={id}
                withRemoveButton
                removeButtonProps={{ 'aria-label': `Remove ${id}`, 'aria-hidden': false, tabIndex: 0 }}
                onRemove={() => onChange(value.filter((other) => other !== id))}
              >
                {labelOf(cluster, id)}
              </Pill>
            ))}
            {more}
            <Combobox.EventsTarget withExpandedAttribute>
              <PillsInput.Field
                value={query}
                placeholder={MANAGERS[cluster.manager].pickerHint}
                onBlur={() => combobox.closeDropdown()}
                onChange={(event) => {
                  setQuery(event.currentTarget.value);
                  combobox.openDropdown();
                  combobox.resetSelectedOption();
                }}
                onKeyDown={(event) => {
                  if (event.key === 'Backspace' && query === '') onChange(value.slice(0, -1));
                  if (event.key !== 'Enter' || query === '' || combobox.getSelectedOptionIndex() >= 0) return;
                  event.preventDefault();
                  pick(offered.find(({ key, title }) => [key, title].includes(query.trim())) ?? offered[0]);
                }}
              />
            </Combobox.EventsTarget>
          </Pill.Group>
        </PillsInput>
      </Combobox.DropdownTarget>
      <Combobox.Dropdown>
        <Combobox.Options mah={260} style={{ overflowY: 'auto' }} aria-label={label}>
          {offered.map(({ key, title, note }) => (
            <Combobox.Option key={key} value={key}>
              <Group justify="space-between" wrap="nowrap">
                {title}{' '}
                <Soft>
                  <Id>{note}</Id>
                </Soft>
              </Group>
            </Combobox.Option>
          ))}
        </Combobox.Options>
        {offered.length === 0 && <Combobox.Empty>Nothing matches.</Combobox.Empty>}
      </Combobox.Dropdown>
    </Combobox>
  );
}
