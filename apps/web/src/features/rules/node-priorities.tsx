import type { ClusterNode } from '@berth/model';
import { ActionIcon, Input, Select } from '@mantine/core';
import { IconArrowDown, IconArrowUp, IconPlus } from '@tabler/icons-react';
import { omit } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { compareNaturally, CountField, NodeName, RemoveButton, Soft } from '../../ui';
import classes from './node-priorities.module.css';
import { shift, tiersOf, withNode, type Priorities } from './priorities';

interface NodePrioritiesProps {
  label: string;
  nodes: readonly ClusterNode[];
  value: Priorities;
  onChange: (value: Priorities) => void;
  /** Nodes to avoid have no priorities. */
  ranked?: boolean;
}

export function NodePriorities({
  label,
  nodes,
  value,
  onChange,
  ranked = true,
}: NodePrioritiesProps): ReactNode {
  const [search, setSearch] = useState('');
  const known = new Set(nodes.map(({ name }) => name));
  const unlisted = [...known].filter((name) => !Object.hasOwn(value, name)).sort(compareNaturally);
  const rows = tiersOf(value).flatMap((tier, index) => tier.map((name) => ({ name, rank: index + 1 })));

  return (
    <Input.Wrapper
      label={label}
      labelElement="div"
      description={
        ranked && rows.length > 1 && 'A higher priority is preferred. Among equals, the load decides.'
      }
    >
      <ul className={classes.list} aria-label={label}>
        {rows.map(({ name, rank }) => (
          <li key={name} className={classes.row}>
            {ranked && <span className={classes.rank}>{rank}.</span>}
            <span className={classes.name}>
              {known.has(name) ? <NodeName name={name} /> : <Soft>{name}, not in the cluster</Soft>}
            </span>
            {ranked && (
              <>
                <CountField
                  bare
                  size="xs"
                  w={56}
                  mr={4}
                  label={`Priority of ${name}`}
                  max={1e9}
                  value={value[name]!}
                  onChange={(priority) => onChange({ ...value, [name]: priority })}
                />
                <ActionIcon
                  data-repeats
                  aria-label={`Prefer ${name} more`}
                  onClick={() => onChange(shift(value, name, 'up'))}
                >
                  <IconArrowUp size={14} />
                </ActionIcon>
                <ActionIcon
                  data-repeats
                  aria-label={`Prefer ${name} less`}
                  onClick={() => onChange(shift(value, name, 'down'))}
                >
                  <IconArrowDown size={14} />
                </ActionIcon>
              </>
            )}
            <RemoveButton what={name} onClick={() => onChange(omit(value, [name]))} />
          </li>
        ))}
      </ul>
      <Select
        mb={5}
        aria-label="Add a node"
        placeholder="Add a node"
        leftSection={<IconPlus size={14} />}
        searchable
        selectFirstOptionOnChange
        nothingFoundMessage="No other node"
        data={unlisted}
        value={null}
        searchValue={search}
        onSearchChange={(text) => setSearch(Object.hasOwn(value, text) ? '' : text)}
        onChange={(name) => {
          if (name) onChange(withNode(value, name));
          setSearch('');
        }}
      />
    </Input.Wrapper>
  );
}
