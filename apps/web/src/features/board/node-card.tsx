import { listOf, type MoveOption } from '@berth/model';
import { Title } from '@mantine/core';
import { IconBan, IconFlask, IconPlayerPause, IconPower, IconServer, IconZzz } from '@tabler/icons-react';
import { memo, useId, type ReactNode } from 'react';
import { nodeLook, ReasonText, type ClusterView } from '../../cluster';
import { formatNumber, MeterBar, NodeName, Tag, useShowMore, type Look } from '../../ui';
import { isOpen, whyClosed } from '../explain/move-options';
import { Chips } from './chip';
import type { Card, Chip } from './layout';
import classes from './node-card.module.css';
import { NodeMenu } from './node-menu';
import type { Drag } from './use-drag';

interface CardProps {
  drag: Drag | undefined;
  /** How many rows of chips to show at first. */
  room: number;
}

/** A chip that changes takes a row, and the others half of one. */
function fitting(chips: Chip[], rows: number): number {
  const wide = Math.min(
    rows,
    chips.filter(({ change, trouble, remark }) => change ?? trouble ?? remark).length,
  );
  return wide + 2 * (rows - wide);
}

export function stateLook({ node }: Card, { manager, simulated }: ClusterView): Look {
  if ('shuttingDown' in node && node.shuttingDown)
    return { label: 'Waits to shut down', tone: 'warn', icon: IconPower };
  if ('localManagerStopped' in node && node.localManagerStopped && node.state !== 'offline')
    return { label: 'HA stopped', tone: 'bad', icon: IconPlayerPause };
  const event = [...simulated].findLast(
    (change) =>
      (change.op === 'set-node-state' || change.op === 'shut-down-node') && change.node === node.name,
  );
  if (node.state !== 'offline' || !event) return nodeLook(node.state, manager);
  const label = event.op !== 'shut-down-node' ? 'Failed' : event.reboot ? 'Rebooting' : 'Shut down';
  return { label, tone: 'simulated', icon: IconFlask };
}

export const NodeCard = memo(function NodeCard(props: CardProps & Look & { card: Card }): ReactNode {
  const { card, drag, room, ...look } = props;
  const { node, load, loadBefore, guests } = card;

  const [chips, more] = useShowMore(card.chips, fitting(card.chips, room));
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
      data-drop={dropOf(option)}
      data-over={drag?.over === node.name || undefined}
    >
      <div className={classes.header}>
        <IconServer size={16} aria-hidden />
        <Title order={2} id={titleId}>
          <NodeName name={node.name} />
        </Title>
        <span className={classes.count} title="What runs here, guests outside HA included">
          {loadBefore &&
            load &&
            loadBefore.running !== load.running &&
            `${formatNumber(loadBefore.running)} → `}
          {formatNumber(load?.running ?? 0)}
          {node.state === 'online' && ' running'}
        </span>
        {look.tone !== 'good' && <Tag {...look} />}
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
        {dropOf(option) === 'blocked' && <Blockers option={option!} />}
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
});

function dropOf(option: MoveOption | undefined): 'allowed' | 'blocked' | undefined {
  if (!option || option.blockers[0]?.code === 'already-there') return undefined;
  return isOpen(option) ? 'allowed' : 'blocked';
}

function Blockers({ option }: { option: MoveOption }): ReactNode {
  return (
    <div className={classes.verdict} data-tone="bad">
      <IconBan size={14} aria-hidden />
      <span>
        <ReasonText reason={{ message: whyClosed(option) }} />
      </span>
    </div>
  );
}

export function UnplacedCard({ chips: all, drag, room }: CardProps & { chips: Chip[] }): ReactNode {
  const [chips, more] = useShowMore(all, fitting(all, room));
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
