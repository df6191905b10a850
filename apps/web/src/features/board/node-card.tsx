import { listOf, type MoveOption } from '@berth/model';
import { Title } from '@mantine/core';
import { IconBan, IconFlask, IconServer, IconZzz } from '@tabler/icons-react';
import { useId, type ReactNode } from 'react';
import { nodeLook, useCluster, type ClusterView } from '../../cluster';
import { formatNumber, MeterBar, Tag, useShowMore, type Look } from '../../ui';
import { Chips } from './chip';
import type { Card, Chip } from './layout';
import classes from './node-card.module.css';
import { NodeMenu } from './node-menu';
import type { Drag } from './use-drag';

interface CardProps {
  drag: Drag | undefined;
  /** How many chips to show at first. */
  room: number;
}

export function stateLook({ node }: Card, { manager, simulated }: ClusterView): Look {
  const isSimulated = [...simulated].some(
    (change) => change.op === 'set-node-state' && change.node === node.name,
  );
  return node.state === 'offline' && isSimulated
    ? { label: 'Failed', tone: 'simulated', icon: IconFlask }
    : nodeLook(node.state, manager);
}

export function NodeCard({ card, drag, room }: CardProps & { card: Card }): ReactNode {
  const { node, load, loadBefore, guests } = card;
  const look = stateLook(card, useCluster());
  const [chips, more] = useShowMore(card.chips, room);
  const titleId = useId();
  const option = drag?.options.get(node.name);
  const guestNames = guests.map(({ id, name }) => name ?? id);

  return (
    <section
      className={classes.card}
      aria-labelledby={titleId}
      data-node={node.name}
      data-state={node.state}
      data-tone={look.tone}
      data-drop={option && (option.blockers.length > 0 ? 'blocked' : 'allowed')}
      data-over={drag?.over === node.name || undefined}
    >
      <div className={classes.header}>
        <IconServer size={16} aria-hidden />
        <Title order={2} id={titleId}>
          {node.name}
        </Title>
        <span className={classes.count} title="What runs here, guests outside HA included">
          {loadBefore &&
            load &&
            loadBefore.running !== load.running &&
            `${formatNumber(loadBefore.running)} → `}
          {formatNumber(load?.running ?? 0)}
          {node.state === 'online' && ' running'}
        </span>
        {node.state !== 'online' && <Tag {...look} />}
        <NodeMenu node={node} />
      </div>
      <div className={classes.gauges} data-empty={load?.meters.length === 0 || undefined}>
        {load?.meters.map((meter) => (
          <MeterBar
            key={meter.name}
            meter={meter}
            before={loadBefore?.meters.find(({ name }) => name === meter.name)}
          />
        ))}
        {option && <Blockers option={option} />}
      </div>
      <Chips chips={chips} drag={drag} />
      {more}
      {guests.length > 0 && (
        <p className={classes.guests} title={listOf(guestNames, 40)}>
          Outside HA: {listOf(guestNames, 3)}
        </p>
      )}
    </section>
  );
}

function Blockers({ option: { blockers } }: { option: MoveOption }): ReactNode {
  if (blockers.length === 0 || blockers[0]!.code === 'already-there') return null;
  return (
    <div className={classes.verdict} data-tone="bad">
      <IconBan size={14} aria-hidden />
      {blockers.map(({ message }) => message).join(' ')}
    </div>
  );
}

export function UnplacedCard({ chips: all, drag, room }: CardProps & { chips: Chip[] }): ReactNode {
  const [chips, more] = useShowMore(all, room);
  return (
    <section className={classes.card} aria-label="Not running">
      <div className={classes.header}>
        <IconZzz size={16} aria-hidden />
        <Title order={2}>Not running</Title>
        <span className={classes.count}>{formatNumber(all.length)}</span>
      </div>
      <Chips chips={chips} drag={drag} />
      {more}
    </section>
  );
}
