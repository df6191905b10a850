import { fitAt, fullnessOf, type Meter } from '@berth/model';
import { upperFirst } from 'es-toolkit';
import type { ReactNode } from 'react';
import { formatBytes, formatNumber } from './format';
import classes from './meter.module.css';
import { Soft } from './text';
import type { Tone } from './tone';

export const meterName = (name: string): string => (name === 'cpu' ? 'CPU' : name);

export function shareOf(meter: Meter): number | null {
  const fullness = fullnessOf(meter);
  return fullness && fullness.percent / 100;
}

const FIT_TONES = { fits: 'accent', 'above-warning': 'warn', 'does-not-fit': 'bad' } as const;

export const toneOf = (meter: Meter): Tone => FIT_TONES[fitAt(fullnessOf(meter)?.percent ?? 0)];

/** One load of a node. With `before`, it shows what a change adds or frees. */
export function MeterBar({ meter, before = meter }: { meter: Meter; before?: Meter }): ReactNode {
  const [was, is] = [before, meter].map((one) => Math.min(shareOf(one) ?? 0, 1)) as [number, number];
  return (
    <div className={classes.meter} data-tone={toneOf(meter)} title={describe(meter)}>
      <span className={classes.name}>{upperFirst(meterName(meter.name))}</span>
      <span className={classes.value}>
        {reading(before) !== reading(meter) && <Soft>{reading(before)} → </Soft>}
        {reading(meter)}
      </span>
      <div className={classes.track}>
        <span className={classes.kept} style={{ width: percent(Math.min(was, is)) }} />
        <span className={classes.gained} style={{ width: percent(Math.max(is - was, 0)) }} />
        <span className={classes.freed} style={{ width: percent(Math.max(was - is, 0)) }} />
      </div>
    </div>
  );
}

const percent = (share: number): string => `${Math.round(share * 100)}%`;
const quantity = ({ unit }: Meter, value: number): string =>
  unit === 'bytes' ? formatBytes(value) : formatNumber(value);

function reading(meter: Meter): string {
  const share = shareOf(meter);
  return share === null ? quantity(meter, meter.used ?? meter.configured) : percent(share);
}

function describe(meter: Meter): string {
  const { used, configured, capacity } = meter;
  return [
    ...(used === null ? [] : [`${quantity(meter, used)} in use`]),
    `${quantity(meter, configured)} configured`,
    capacity === null ? 'capacity unknown' : `capacity ${quantity(meter, capacity)}`,
  ].join(', ');
}
