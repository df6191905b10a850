import { GiB, location, seeded, separate } from '@berth/testing';
import { range } from 'es-toolkit';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sweep } from '../resilience/sweep';
import { context, follow, sketch } from '../test/support';
import { findGrowth } from './growth';
import { checkPool } from './pools';
import { parseBytes, parseMillicores } from './quantity';
import { nodePoolSchema, standbySettingsSchema } from './schema';
import { standbyOf } from './standby';

const poolOf = (fields) => nodePoolSchema.parse({ name: 'workers', minPerZone: 1, ...fields });

function standby(fields, { busy = 0, idle = 0, nodes = {}, settings = {} } = {}) {
  const on = Object.fromEntries(
    range(busy + idle).map((i) => [`pve${i + 1}`, i < busy ? [`vm:${100 + i}`] : []]),
  );
  const pool = poolOf({ nodes: Object.keys(on), ...fields });
  return standbyOf(sketch({ on, nodes }), [pool], standbySettingsSchema.parse(settings))[0];
}

describe('the standby count', () => {
  it.each([
    [{ maxPerZone: 5, zones: ['a', 'b'], standby: 5 }, { busy: 2 }, 5],
    [{ maxPerZone: 5, zones: ['a', 'b', 'c'], standby: '20%' }, {}, 3],
    [{ maxPerZone: 10, standby: 8 }, { busy: 5, idle: 1 }, 5],
    [{ maxPerZone: 4, standby: 2 }, { busy: 4 }, 1],
    [{ maxPerZone: 5, standby: '25%' }, { settings: { zones: ['a', 'b'] } }, 2],
    [
      { maxPerZone: 4, standby: 2 },
      { busy: 4, nodes: { pve1: { state: 'maintenance' }, pve2: { state: 'offline' } } },
      2,
    ],
    [{ maxPerZone: 5, standby: 2, elastic: false }, {}, 0],
    [{ maxPerZone: 5, standby: 0 }, {}, 0],
    [{ maxPerZone: 5 }, {}, 0],
    [{ maxPerZone: 1, standby: 2 }, {}, 0],
  ])('of %j with %j is %i', (pool, cluster, count) => {
    expect(standby(pool, cluster).standby).toBe(count);
  });
});

describe("a holder's reserves", () => {
  it('come from the smallest node, ready or not', () => {
    const nodes = { pve2: { cpus: 4, memory: 8 * GiB, state: 'offline' }, pve3: { memory: null } };
    const settings = { reserve: { cpu: '300m', memory: '512Mi' } };
    expect(standby({ leftFree: { cpu: '500m', memory: '1Gi' } }, { idle: 3, nodes, settings })).toMatchObject(
      {
        reserveCPU: '3200m',
        reserveMemory: '6656Mi',
        actual: 2,
        unsized: ['pve3'],
      },
    );
  });

  it('have a floor', () => {
    expect(standby({ nodes: ['gone'] })).toMatchObject({
      reserveCPU: '10m',
      reserveMemory: '10Mi',
      missing: ['gone'],
    });
  });

  it('name the pool and the value of a malformed quantity', () => {
    expect(() => standby({ leftFree: { memory: '2GB' } })).toThrow(
      'Pool workers: "2GB" is not a memory quantity',
    );
  });
});

describe('quantities', () => {
  it('are read as Kubernetes reads them', () => {
    expect(['1.5Gi', '129e6', '129M', '1E', '1E3', '.5Ki', '5.', '+2k', '100m'].map(parseBytes)).toEqual([
      1.5 * GiB,
      129e6,
      129e6,
      1e18,
      1000,
      512,
      5,
      2000,
      1,
    ]);
    expect(['500m', '0.3', '2', '100n', '1500u', '1e-3'].map(parseMillicores)).toEqual([
      500, 300, 2000, 1, 2, 1,
    ]);
  });

  it.each(['', '.', 'Gi', '1K', '1gi', '1 Gi', '-1', '1e', '1e3Ki', '0x10', '1,5', '1.2.3'])(
    'do not include "%s"',
    (text) => {
      expect(parseBytes(text)).toBeUndefined();
    },
  );

  it('are exact in decimals', () => {
    fc.assert(
      fc.property(fc.nat(1e7), (millis) => parseMillicores((millis / 1000).toFixed(3)) === millis),
      seeded(),
    );
  });
});

describe('the nodes to add', () => {
  const on = { pve1: ['vm:100'], pve2: ['vm:101'], pve3: ['vm:102'] };
  const grow = (fields, question = {}, seconds = Infinity) =>
    findGrowth(
      sketch(fields),
      {
        pool: poolOf({ nodes: Object.keys(fields.on), maxPerZone: 4 }),
        settings: standbySettingsSchema.parse({}),
        ...question,
      },
      context(seconds),
    );

  it('are none where there is room', () => {
    expect(grow({ on })).toMatchObject({ outcome: 'enough', add: 0, steps: [] });
  });

  it.each([1, 2])('are as many as may fail, for resources that are all kept apart: %i', (failures) => {
    const fields = { on, rules: [separate('apart', 'vm:100', 'vm:101', 'vm:102')] };
    const growth = grow(fields, { failures });
    expect(growth).toMatchObject({ outcome: 'add', add: failures, exceedsMaximum: failures > 1 });
    expect(sweep(follow(sketch(fields), growth), { failures }, context()).verdict.grade).toBe('survives');
  });

  it('keep every node under the warning level', () => {
    const large = { memory: 40 * GiB };
    expect(grow({ on, resources: { 'vm:100': large, 'vm:101': large, 'vm:102': large } }).add).toBe(1);
  });

  it('are useless against a strict rule', () => {
    const growth = grow({ on, rules: [location('pin', ['vm:100'], { pve1: 0 }, { strict: true })] });
    expect(growth).toMatchObject({
      outcome: 'useless',
      add: null,
      rules: ['pin'],
      obstacle: { nodes: ['pve1'] },
    });
  });

  it('are useless where a rule sends a resource to a full node', () => {
    const large = { memory: 40 * GiB };
    const growth = grow({
      on,
      resources: { 'vm:100': large, 'vm:101': large },
      rules: [location('home', ['vm:100'], { pve1: 2, pve2: 1 }), location('stay', ['vm:101'], { pve2: 0 })],
    });
    expect(growth).toMatchObject({
      outcome: 'useless',
      rules: ['home'],
      message: expect.stringContaining('pve2 at 125%'),
    });
  });

  it('join the pool', () => {
    const fields = { on, rules: [separate('apart', 'vm:100', 'vm:101', 'vm:102')] };
    const pool = poolOf({ nodes: Object.keys(on) });
    const [after] = standbyOf(follow(sketch(fields), grow(fields)), [pool], standbySettingsSchema.parse({}));
    expect(after).toMatchObject({ ready: 4, nodes: [...Object.keys(on), expect.stringContaining('new-1')] });
  });

  it('are unknown when the time is up', () => {
    expect(grow({ on }, {}, 0)).toMatchObject({ outcome: 'unknown', add: null });
  });
});

it('takes 0% for no standby, refuses more than 100%, and warns of room that a node does not have', () => {
  const answer = (fields) =>
    standbyOf(
      sketch({ on: { pve1: [] } }),
      [poolOf({ nodes: ['pve1'], maxPerZone: 4, ...fields })],
      standbySettingsSchema.parse({}),
    )[0];
  expect(answer({ standby: '0%' })).toMatchObject({ standby: 0, warnings: [] });
  expect(() => checkPool(poolOf({ standby: '500%' }))).toThrow('500% is more than its maximum');
  expect(answer({ leftFree: { memory: '500Gi' } }).warnings).toEqual([
    expect.stringContaining('less than the 500Gi of memory'),
  ]);
});
