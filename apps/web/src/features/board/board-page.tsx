import type { Cluster, Manager } from '@berth/model';
import { Button, Menu } from '@mantine/core';
import { IconPlus, IconSearchOff } from '@tabler/icons-react';
import { memo, useMemo, type ReactNode } from 'react';
import {
  editParams,
  FirstStep,
  keywordsOf,
  nodeKeywords,
  selectorsOf,
  useCluster,
  usesGroups,
  type Editable,
} from '../../cluster';
import { useCanWrite } from '../../session';
import {
  compareNaturally,
  countOf,
  Empty,
  matcher,
  Page,
  SearchFilter,
  useParam,
  useSetParams,
} from '../../ui';
import { BoardVerdict } from '../planning/resilience/verdicts';
import { CardGrid } from './card-grid';
import { layOut, type BoardLayout, type Chip } from './layout';
import { StandingNotices } from './standing-notices';

export function BoardPage(): ReactNode {
  const { before, after, result } = useCluster();
  const [query = ''] = useParam('q');
  const canWrite = useCanWrite();
  const { nodes } = after.cluster;
  const layout = useMemo(() => layOut(before, after, result), [before, after, result]);
  const shown = useMemo(() => narrow(layout, query), [layout, query]);

  return (
    <Page
      layout="fill"
      title="Board"
      actions={
        <>
          <SearchFilter label="Filter nodes and resources" />
          {canWrite && <AddMenu sets={setKindOf(after.cluster)} />}
        </>
      }
    >
      {nodes.length > 0 && <BoardVerdict />}
      {nodes.length > 0 && <StandingNotices />}
      {nodes.length === 0 ? (
        <FirstStep>
          Add the nodes first, then the resources that run on them, then the rules that place those.
        </FirstStep>
      ) : shown.cards.length + shown.unplaced.length === 0 ? (
        <Empty icon={IconSearchOff} title="Nothing matches">
          None of the {countOf(nodes.length, 'node')} has that name, or a resource with that id, name, tag or
          pool.
        </Empty>
      ) : (
        <CardGrid layout={shown} />
      )}
    </Page>
  );
}

/** Nodes that match keep all their chips. The others keep those that match, and go if there are none. */
function narrow({ cards, unplaced }: BoardLayout, query: string): BoardLayout {
  const sorted = cards.toSorted((a, b) => compareNaturally(a.node.name, b.node.name));
  if (query.trim() === '') return { cards: sorted, unplaced };
  const matches = matcher(query);
  const matching = (chips: Chip[]): Chip[] => chips.filter(({ resource }) => matches(keywordsOf(resource)));
  return {
    unplaced: matching(unplaced),
    cards: sorted.flatMap((card) => {
      if (matches(nodeKeywords(card.node))) return card;
      const chips = matching(card.chips);
      const guests = card.guests.filter((guest) =>
        matches([guest.id, guest.name, ...selectorsOf(guest)].join(' ')),
      );
      return chips.length + guests.length > 0 ? { ...card, chips, guests } : [];
    }),
  };
}

/** What names a set of resources in this cluster, if anything does. */
function setKindOf(cluster: Cluster): Editable | undefined {
  const kinds: Record<Manager, Editable | undefined> = {
    pacemaker: 'tag',
    proxmox: usesGroups(cluster) ? 'group' : undefined,
  };
  return kinds[cluster.manager];
}

const AddMenu = memo(function AddMenu({ sets }: { sets: Editable | undefined }): ReactNode {
  const setParams = useSetParams();
  const kinds: Editable[] = ['rule', ...(sets ? [sets] : []), 'resource', 'node'];
  return (
    <Menu returnFocus={false}>
      <Menu.Target>
        <Button variant="default" leftSection={<IconPlus size={14} />}>
          Add
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {kinds.map((kind) => (
          <Menu.Item key={kind} onClick={() => setParams(editParams(kind))}>
            New {kind}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
});
