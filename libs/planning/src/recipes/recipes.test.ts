import { location, seeded, separate, together } from '@berth/testing';
import { countBy, range } from 'es-toolkit';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { context, follow, nodeOf, sketch } from '../test/support';
import { followRecipe } from './recipe';

const vms = (count) => range(count).map((i) => `vm:${100 + i}`);
const crowded = (ids, nodes, more = {}) =>
  sketch({ on: Object.fromEntries(range(nodes).map((i) => [`pve${i + 1}`, i === 0 ? ids : []])), ...more });

describe('spreading', () => {
  it('keeps its promise of the most on one node, in rules that the manager accepts', () => {
    fc.assert(
      fc.property(fc.integer({ min: 2, max: 14 }), fc.integer({ min: 3, max: 5 }), (count, nodes) => {
        const start = crowded(vms(count), nodes);
        const result = followRecipe(start, { recipe: 'spread', id: 'web', resources: vms(count) }, context());
        const end = follow(start, result);
        const most = Math.ceil(count / (nodes - 1));
        expect(result.objection).toBeUndefined();
        expect(result.notes[0]).toContain(`more than ${most} of`);
        expect(Math.max(...Object.values(countBy(vms(count), (id) => nodeOf(end, id))))).toBeLessThanOrEqual(
          most,
        );
      }),
      seeded(40),
    );
  });

  it('never overwrites a rule, and warns where it blocks maintenance', () => {
    const start = crowded(vms(4), 3, { rules: [separate('web-1', 'vm:102', 'vm:103')] });
    const result = followRecipe(
      start,
      { recipe: 'spread', id: 'web', resources: vms(3), over: 3 },
      context(),
    );
    expect(follow(start, result).cluster.rules.map(({ id }) => id)).toEqual(['web-1', 'web-1-2']);
    expect(result.notes[1]).toContain('block maintenance');
  });
});

describe('keeping two sets apart', () => {
  const recipe = {
    recipe: 'keep-apart',
    id: 'tiers',
    first: ['vm:100', 'vm:101'],
    second: ['vm:102', 'vm:103'],
  };

  it('parts the sets, and not their own members', () => {
    const start = crowded(vms(4), 2);
    const end = follow(start, followRecipe(start, recipe, context()));
    expect(vms(4).map((id) => nodeOf(end, id))).toEqual(['pve2', 'pve2', 'pve1', 'pve1']);
  });

  it('says where the manager would drop the rules, or the sets overlap', () => {
    const start = crowded(vms(4), 3, { rules: [together('pair', 'vm:100', 'vm:102')] });
    expect(followRecipe(start, recipe, context()).objection.code).toBe('rule-conflict');
    expect(() => followRecipe(start, { ...recipe, second: ['vm:101'] }, context())).toThrow(
      'Both sets hold vm:101.',
    );
  });
});

describe('filling a rule', () => {
  const start = crowded(vms(3), 3, {
    outsideHa: { pve2: ['vm:900'] },
    resources: {
      'vm:100': { tags: ['web'] },
      'vm:101': { tags: ['web'], pool: 'shop' },
      'vm:900': { tags: ['web'] },
    },
    rules: [location('home', ['vm:102'], { pve1: 0 })],
  });
  const fill = (fields) =>
    followRecipe(start, { recipe: 'fill', id: 'home', from: 'tag', value: 'web', ...fields }, context());
  const members = (fields) => fill(fields).steps[0].changes[0].rule.resources;

  it('adds to a rule, replaces its members, or creates it', () => {
    expect(members({})).toEqual(['vm:102', 'vm:100', 'vm:101']);
    expect(members({ from: 'pool', value: 'shop', replace: true })).toEqual(['vm:101']);
    expect(members({ id: 'apart', create: { type: 'colocation', affinity: 'separate' } })).toEqual(vms(2));
  });

  it('says what it leaves out or cannot find', () => {
    expect(fill({}).notes[0]).toBe('Left out, as not under HA: vm:900.');
    expect(() => fill({ value: 'db' })).toThrow('No HA resource has the tag "db".');
    expect(() => fill({ id: 'other' })).toThrow('no rule "other"');
  });
});

it('objects to keeping sets apart that the manager would leave together', () => {
  const pin = location('pin', vms(2), { pve1: 0, pve2: 0 }, { strict: true });
  const start = sketch({
    on: { pve1: ['vm:100', 'vm:102'], pve2: ['vm:101'], pve3: [] },
    rules: [
      pin,
      location('pin-too', ['vm:102'], { pve1: 0, pve2: 0 }, { strict: true }),
      separate('apart', ...vms(2)),
    ],
  });
  const result = followRecipe(
    start,
    { recipe: 'keep-apart', id: 'tiers', first: vms(2), second: ['vm:102'] },
    context(),
  );
  expect(result).toMatchObject({
    moves: [],
    objection: { code: 'rule-broken', message: expect.stringContaining('tiers-1') },
  });
});
