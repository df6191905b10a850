import { itemsOf, ruleMembers } from '@berth/model';
import { Button, Combobox, Group, Text, TextInput, useCombobox } from '@mantine/core';
import { useDisclosure, useHotkeys } from '@mantine/hooks';
import { IconRoute, IconSearch, IconServer, type Icon } from '@tabler/icons-react';
import { useNavigate, type NavigateOptions } from '@tanstack/react-router';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import {
  allRules,
  editParams,
  keywordsOf,
  KIND_ICONS,
  labelOf,
  nameOf,
  nodeKeywords,
  selectorsOf,
  useCluster,
  whyParams,
  type ClusterView,
} from '../cluster';
import { countOf, Dialog, matcher, Soft, type Params } from '../ui';
import classes from './frame.module.css';
import { pathOf, tabsOf } from './tabs';

interface Hit {
  title: string;
  note: string;
  keywords: string;
  icon: Icon;
  target: NavigateOptions;
}

const MOST_HITS = 12;

function everythingIn(view: ClusterView): Hit[] {
  const {
    name,
    after: { cluster },
  } = view;
  const here = (params: Params): NavigateOptions => ({
    to: '.',
    search: (old: Params) => ({ ...old, ...params }),
  });
  return [
    ...tabsOf(view)
      .flat()
      .map((tab) => ({
        title: tab.label,
        note: 'page',
        keywords: tab.label,
        icon: tab.icon,
        target: { href: pathOf(name, tab) },
      })),
    ...cluster.nodes.map((node): Hit => ({
      title: node.name,
      note: 'node',
      keywords: nodeKeywords(node),
      icon: IconServer,
      target: {
        to: '/clusters/$name',
        params: { name },
        search: ({ edit }: Params) => ({ edit, q: node.name }),
      },
    })),
    ...cluster.resources.map((resource) => ({
      title: nameOf(resource) ?? resource.id,
      note: nameOf(resource) ? resource.id : resource.kind,
      keywords: keywordsOf(resource),
      icon: KIND_ICONS[resource.kind],
      target: here(whyParams(resource.id)),
    })),
    ...itemsOf(cluster, 'guests').map((guest): Hit => ({
      title: guest.name ?? guest.id,
      note: `${guest.id}, outside HA on ${guest.node}`,
      keywords: [guest.id, guest.name, ...selectorsOf(guest)].join(' '),
      icon: KIND_ICONS[guest.kind],
      target: {
        to: '/clusters/$name',
        params: { name },
        search: ({ edit }: Params) => ({ edit, q: guest.id }),
      },
    })),
    ...allRules(cluster).map((rule) => ({
      title: rule.id,
      note: `rule for ${countOf(ruleMembers(rule).length, 'resource')}`,
      keywords: [
        rule.id,
        rule.comment,
        ...ruleMembers(rule).flatMap((id) => [id, labelOf(cluster, id)]),
      ].join(' '),
      icon: IconRoute,
      target: here(editParams('rule', rule.id)),
    })),
  ];
}

export function Search(): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  useHotkeys([['/', open]]);
  useHotkeys([['mod+K', open]], []);
  return (
    <>
      <Button
        variant="default"
        c="dimmed"
        fw={400}
        className={classes.search}
        aria-label="Search"
        leftSection={<IconSearch size={14} />}
        rightSection={
          <Text span ml="xl" ff="monospace" aria-hidden>
            /
          </Text>
        }
        onClick={open}
      >
        Search
      </Button>
      {isOpen && <SearchDialog onClose={close} />}
    </>
  );
}

function SearchDialog({ onClose }: { onClose: () => void }): ReactNode {
  const view = useCluster();
  const navigate = useNavigate();
  const [query, setQuery] = useState('');
  const combobox = useCombobox({ opened: true });
  const { selectFirstOption } = combobox;
  const everything = useMemo(() => everythingIn(view), [view]);
  const matches = matcher(query);
  const closeness = ({ title, note }: Hit): number =>
    Number([title, note].includes(query.trim())) + Number(matches(title));
  const hits = everything
    .filter(({ keywords }) => matches(keywords))
    .sort((a, b) => closeness(b) - closeness(a))
    .slice(0, MOST_HITS);
  useEffect(() => void selectFirstOption(), [query, selectFirstOption]);

  const go = (index: string): void => {
    onClose();
    void navigate(hits[Number(index)]!.target);
  };

  return (
    <Dialog title={`Search ${view.name}`} size={560} onClose={onClose}>
      <Combobox store={combobox} onOptionSubmit={go}>
        <Combobox.EventsTarget withExpandedAttribute>
          <TextInput
            data-autofocus
            aria-label="Search"
            placeholder="Resources, nodes, rules and pages"
            leftSection={<IconSearch size={14} />}
            value={query}
            onChange={(event) => setQuery(event.currentTarget.value)}
            onFocus={() => selectFirstOption()}
            onKeyDown={({ key }) => key === 'Escape' && onClose()}
          />
        </Combobox.EventsTarget>
        <Combobox.Options mt="xs" aria-label="Results">
          {hits.map(({ title, note, icon: HitIcon }, index) => (
            <Combobox.Option key={index} value={String(index)}>
              <Group gap="xs" wrap="nowrap">
                <HitIcon size={15} aria-hidden />
                {title} <Soft>{note}</Soft>
              </Group>
            </Combobox.Option>
          ))}
        </Combobox.Options>
        {hits.length === 0 && <Combobox.Empty>Nothing matches.</Combobox.Empty>}
      </Combobox>
    </Dialog>
  );
}
