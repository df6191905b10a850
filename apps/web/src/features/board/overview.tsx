import type { CSSProperties, ReactNode } from 'react';
import { useCluster } from '../../cluster';
import { shareOf, toneOf } from '../../ui';
import classes from './board.module.css';
import type { Card } from './layout';
import { stateLook } from './node-card';

/** Every node of a large cluster at a glance. It repeats what the cards say, so it is for the pointer alone. */
export function Overview({ cards, onPick }: { cards: Card[]; onPick: (card: Card) => void }): ReactNode {
  const view = useCluster();
  const busiest = Math.max(1, ...cards.map(({ load }) => load?.running ?? 0));
  return (
    <div className={classes.strip} aria-hidden>
      <span className={classes.caption}>Load of each node</span>
      {cards.map((card) => {
        const { node, load, arriving, leaving } = card;
        const meter = load?.meters.at(-1);
        const fill = (meter && shareOf(meter)) ?? (load?.running ?? 0) / busiest;
        const look = stateLook(card, view);
        return (
          <div
            key={node.name}
            className={classes.slot}
            role="presentation"
            title={`${node.name}: ${look.label.toLowerCase()}, ${arriving} arriving, ${leaving} leaving`}
            data-tone={node.state !== 'online' ? look.tone : meter ? toneOf(meter) : 'accent'}
            data-down={node.state !== 'online' || undefined}
            data-receives={arriving > 0 || undefined}
            style={{ '--fill': `${Math.min(fill, 1) * 100}%` } as CSSProperties}
            onClick={() => onPick(card)}
          />
        );
      })}
    </div>
  );
}
