import { listOf } from '@berth/model';
import { useVirtualizer } from '@tanstack/react-virtual';
import { chunk } from 'es-toolkit';
import { useRef, type MouseEvent, type ReactNode } from 'react';
import { labelOf, useCluster, whyParams } from '../../cluster';
import { Soft, useSetParams, useWidth } from '../../ui';
import classes from './board.module.css';
import type { BoardLayout, Card } from './layout';
import { NodeCard, stateLook, UnplacedCard } from './node-card';
import { Overview } from './overview';
import { useDrag } from './use-drag';
import { closestData } from './use-pointer-drag';

const CARD_WIDTH = 270;
const MANY_NODES = 9;

/** The cards, in as many columns as fit. Only the rows in view are drawn. */
export function CardGrid({ layout: { cards, unplaced } }: { layout: BoardLayout }): ReactNode {
  const view = useCluster();
  const { cluster } = view.after;
  const setParams = useSetParams();
  const scroller = useRef<HTMLDivElement>(null);
  const width = useWidth(scroller);
  const { drag, ghost, onPointerDown } = useDrag(scroller);

  const items = unplaced.length > 0 ? [unplaced, ...cards] : cards;
  const columns = Math.max(
    1,
    Math.min(
      Math.floor((width - 28) / CARD_WIDTH),
      Math.max(cluster.nodes.length + Number(unplaced.length > 0), 3),
    ),
  );
  const rows = chunk(items, columns);
  const room = cards.length > MANY_NODES ? 6 : 20;
  // oxlint-disable-next-line react/incompatible-library -- it concerns React Compiler, which is not used
  const virtualizer = useVirtualizer({
    count: width > 0 ? rows.length : 0,
    getScrollElement: () => scroller.current,
    estimateSize: () => 300,
    overscan: cards.length > MANY_NODES ? 1 : MANY_NODES,
  });
  const shown = virtualizer.getVirtualItems();

  const explain = ({ target }: MouseEvent): void => {
    const resource = closestData(target, 'resource');
    if (resource) setParams(whyParams(resource));
  };
  const reveal = (card: Card): void =>
    virtualizer.scrollToIndex(Math.floor(items.indexOf(card) / columns), { align: 'start' });

  return (
    <>
      {cards.length > MANY_NODES && <Overview cards={cards} onPick={reveal} />}
      <div
        ref={scroller}
        className={classes.scroller}
        role="presentation"
        data-testid="cards"
        data-dragging={drag && true}
        onClick={explain}
        onPointerDown={onPointerDown}
      >
        <div style={{ height: virtualizer.getTotalSize(), paddingTop: shown[0]?.start }}>
          {shown.map(({ index }) => (
            <div
              key={index}
              ref={virtualizer.measureElement}
              data-index={index}
              className={classes.row}
              style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}
            >
              {rows[index]!.map((item) =>
                Array.isArray(item) ? (
                  <UnplacedCard key="" chips={item} drag={drag} room={room} />
                ) : (
                  <NodeCard
                    key={item.node.name}
                    card={item}
                    {...stateLook(item, view)}
                    drag={drag}
                    room={room}
                  />
                ),
              )}
            </div>
          ))}
        </div>
      </div>
      {drag && (
        <div ref={ghost} className={classes.ghost}>
          <b>{labelOf(cluster, drag.resource)}</b>
          {drag.along.size > 0 && (
            <Soft>
              {' '}
              with{' '}
              {listOf(
                [...drag.along].map((id) => labelOf(cluster, id)),
                3,
              )}
            </Soft>
          )}
        </div>
      )}
    </>
  );
}
