import { fitAt, isJudged, type Meter } from '@berth/model';
import { orderBy, uniq, upperFirst } from 'es-toolkit';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api';
import { formatBytes, formatNumber, meterName, Soft, Tag, useShowMore, type Tone } from '../../ui';
import classes from './load-table.module.css';
import { FIT_LOOKS } from './looks';
import { useWarningLevel } from './warning-level';

const BASES = [
  ['configured', 'Configured'],
  ['used', 'In use'],
] as const;

/** Each node's load against the warning level, the fullest first. */
export function LoadTable({ loads }: { loads: readonly Schemas['JudgedLoad'][] }): ReactNode {
  const [shown, more] = useShowMore(orderBy(loads, [({ peak }) => peak?.percent ?? 0], ['desc']), 8);
  const meters = loads.flatMap((load) => load.meters);
  const names = uniq(meters.map(({ name }) => name));
  const bases = meters.some(({ used }) => used !== null) ? BASES : BASES.slice(0, 1);
  return (
    <>
      <table className={classes.table} aria-label="Load of each node">
        <thead>
          <tr>
            <th scope="col" rowSpan={2}>
              Node
            </th>
            {names.map((name) => (
              <th key={name} scope="colgroup" colSpan={bases.length}>
                {upperFirst(meterName(name))}
              </th>
            ))}
            <th scope="col" rowSpan={2}>
              Room
            </th>
          </tr>
          <tr>
            {names.flatMap((name) =>
              bases.map(([basis, label]) => (
                <th key={name + basis} scope="col">
                  {label}
                </th>
              )),
            )}
          </tr>
        </thead>
        <tbody>
          {shown.map(({ node, meters, fit }) => (
            <tr key={node}>
              <th scope="row">{node}</th>
              {names.flatMap((name) =>
                bases.map(([basis]) => (
                  <td key={name + basis}>
                    <Reading meter={meters.find((meter) => meter.name === name)} basis={basis} />
                  </td>
                )),
              )}
              <td>
                <Tag {...FIT_LOOKS[fit]} quiet={fit === 'fits'} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </>
  );
}

function Reading({ meter, basis }: { meter: Meter | undefined; basis: 'configured' | 'used' }): ReactNode {
  const level = useWarningLevel();
  const amount = meter?.[basis] ?? null;
  if (!meter || amount === null) return <Soft>–</Soft>;
  const format = meter.unit === 'bytes' ? formatBytes : formatNumber;
  if (!meter.capacity) return format(amount);

  const percent = (100 * amount) / meter.capacity;
  const counts = isJudged(meter, basis);
  const fit = fitAt(percent, level);
  const tone: Tone = !counts ? 'neutral' : fit === 'fits' ? 'accent' : FIT_LOOKS[fit].tone;
  return (
    <div
      className={classes.reading}
      data-tone={tone}
      title={`${format(amount)} of ${format(meter.capacity)}`}
    >
      {Math.round(percent)}%
      <div className={classes.track}>
        <span style={{ width: `${Math.min(percent, 100)}%` }} />
        {counts && <i style={{ left: `${level}%` }} />}
      </div>
    </div>
  );
}
