import { objectToWrite, preview, simulate } from '@berth/engine';
import { GiB, location, NOW, seeded, separate, smallProxmoxCluster, together } from '@berth/testing';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { blockedByPartner, context, follow, sketch, step } from '../test/support';
import { advise } from './advice';

const on = { pve1: ['vm:100'], pve2: ['vm:101'], pve3: ['vm:102'], pve4: [] };
const findings = (simulation, code) =>
  advise(simulation, context()).findings.filter((item) => item.code === code);

/** The one finding of a kind, once each of its fixes has been shown to end it. */
function onlyFinding(fields, code) {
  const start = sketch(fields);
  const [finding, ...others] = findings(start, code);
  expect(others).toEqual([]);
  for (const fix of finding.fixes) expect(findings(follow(step(start).next, fix), code)).toEqual([]);
  return { ...finding, fixes: finding.fixes.map(({ instructions }) => instructions.join(' ')) };
}

describe('advice', () => {
  it('has nothing to say of a sound cluster', () => {
    expect(advise(sketch({ on, rules: [separate('apart', 'vm:100', 'vm:101')] }), context())).toEqual({
      findings: [],
      complete: true,
    });
  });

  it('finds that a ring of five cannot be kept apart on two nodes, and that one of four can', () => {
    const ring = (size) => {
      const ids = Array.from({ length: size }, (_, i) => `vm:${100 + i}`);
      const links = ids.map((id, i) => separate(`ring-${i}`, id, ids[(i + 1) % size]));
      return { on: { pve1: ids, pve2: ['vm:200'] }, rules: [...links, separate('spur', 'vm:100', 'vm:200')] };
    };
    expect(onlyFinding(ring(5), 'unsatisfiable')).toMatchObject({
      rules: ['ring-0', 'ring-1', 'ring-2', 'ring-3', 'ring-4'],
      fixes: expect.arrayContaining(['Disable ring-0.']),
    });
    expect(findings(sketch(ring(4)), 'unsatisfiable')).toEqual([]);
  });

  it.each([
    [
      [location('one', ['vm:100', 'vm:101'], { pve1: 0 }), location('two', ['vm:101'], { pve2: 0 })],
      'Take vm:101 out of two.',
    ],
    [
      [location('home', ['vm:100'], { pve1: 2, pve3: 1 }), separate('apart', 'vm:100', 'vm:101')],
      'Give all nodes of home the same priority.',
    ],
    [
      [together('pair', 'vm:100', 'vm:101'), separate('apart', 'vm:100', 'vm:101', 'vm:102')],
      'Take vm:101 out of apart.',
    ],
    [
      [location('home', ['vm:100', 'vm:101'], { pve1: 0 }), separate('apart', 'vm:100', 'vm:101')],
      'Add pve2 to home.',
    ],
    [[separate('lonely', 'vm:100')], 'Delete lonely.'],
  ])('names the rules that the manager drops, and a fix: %#', (rules, fix) => {
    const finding = onlyFinding({ on, rules }, 'dropped-rule');
    expect([finding.rules, finding.fixes[0]]).toEqual([rules.map(({ id }) => id).sort(), fix]);
  });

  it.each([
    ['dropped-rule', { pve1: ['vm:100', 'vm:103'], pve2: ['vm:101'], pve3: ['vm:102'] }],
    ['blocks-all-maintenance', { ...on, pve4: ['vm:103'] }],
  ])('splits a separate rule that is too large: %s', (code, layout) => {
    const rules = [separate('wide', 'vm:100', 'vm:101', 'vm:102', 'vm:103')];
    expect(onlyFinding({ on: layout, rules }, code).fixes[0]).toBe(
      'Split wide into smaller rules. No node will run more than 2 of the 4.',
    );
  });

  it('merges the rules that were made one for each VM', () => {
    const rules = ['vm:100', 'vm:101'].map((id) =>
      location(`for-${id.slice(3)}`, [id], { pve1: 0, pve2: 0 }),
    );
    const [{ fixes }] = findings(sketch({ on, rules }), 'equal-rules');
    expect(follow(sketch({ on, rules }), fixes[0]).cluster.rules).toEqual([
      { ...rules[0], resources: ['vm:100', 'vm:101'] },
    ]);
  });

  it('joins together rules that the manager fails to merge', () => {
    const rules = [
      together('one', 'vm:100', 'vm:102'),
      together('two', 'vm:101', 'vm:103'),
      together('three', 'vm:102', 'vm:103'),
    ];
    const layout = { pve1: ['vm:100', 'vm:101', 'vm:102', 'vm:103'], pve2: [], pve3: [] };
    expect(onlyFinding({ on: layout, rules }, 'unsupported').fixes).toHaveLength(1);
  });

  it('finds a rule that is broken, since failback is off', () => {
    const fields = {
      on,
      rules: [location('home', ['vm:100'], { pve4: 0 })],
      resources: { 'vm:100': { failback: false } },
    };
    expect(onlyFinding(fields, 'broken-rule').fixes).toEqual(['Move vm:100 to pve4.']);
  });

  it.each([
    [
      [location('anywhere', ['vm:100'], { pve1: 1, pve2: 1, pve3: 1, pve4: 1 })],
      'It lists every node, at the same priority.',
    ],
    [
      [separate('few', 'vm:100', 'vm:101'), separate('many', 'vm:100', 'vm:101', 'vm:102')],
      'many already says the same of its members.',
    ],
    [[separate('half', 'vm:100', 'vm:999')], 'HA manages fewer than two of its members.'],
  ])('finds a rule without effect: %#', (rules, message) => {
    expect(onlyFinding({ on, rules }, 'no-effect')).toMatchObject({
      message,
      fixes: [`Delete ${rules[0].id}.`],
    });
  });

  it('finds names that the cluster does not have', () => {
    const rules = [location('home', ['vm:100', 'vm:999'], { pve1: 0, gone: 0 })];
    expect(onlyFinding({ on, rules }, 'unknown-name').fixes).toEqual(['Take vm:999 and gone out of home.']);
    const grouped = {
      on,
      options: { 'use-location-rules': false },
      resources: { 'vm:100': { group: 'gone' } },
    };
    expect(onlyFinding(grouped, 'unknown-name').fixes).toEqual(['Clear the group of vm:100.']);
  });

  it('foresees what would stay on a node in maintenance, and what would not return', () => {
    expect(onlyFinding(blockedByPartner(), 'blocks-maintenance')).toMatchObject({
      rules: ['apart', 'home'],
      fixes: expect.arrayContaining(['Add pve3 to home.']),
    });
    const pair = {
      on: { pve1: ['vm:100', 'vm:101'], pve2: [], pve3: [] },
      rules: [together('pair', 'vm:100', 'vm:101')],
    };
    expect(onlyFinding(pair, 'does-not-return').fixes).toEqual([
      expect.stringContaining('prefers pve1 for vm:100 and vm:101'),
    ]);
  });

  it('finds guests that would change nodes for ever, and says that the container restarts each time', () => {
    // The balancer judges a pair by its first member, and sends the second to a node that it must leave again.
    const finding = onlyFinding(
      {
        on: { pve1: ['ct:100', 'vm:101'], pve2: ['vm:102', 'vm:103'] },
        outsideHa: { pve1: ['vm:900'] },
        resources: { 'vm:102': { state: 'stopped' }, 'vm:900': { memory: 40 * GiB } },
        rules: [
          together('app', 'ct:100', 'vm:101'),
          together('db', 'vm:102', 'vm:103'),
          separate('apart', 'vm:101', 'vm:102'),
          location('db-home', ['vm:103'], { pve2: 0 }, { strict: true }),
        ],
        options: { scheduler: 'static', 'auto-rebalance': true },
      },
      'does-not-settle',
    );
    expect(finding.message).toBe(
      'The manager would keep moving ct:100 and vm:101 for ever. Each move restarts ct:100.',
    );
    expect(finding.fixes[0]).toBe('Turn automatic rebalancing off for ct:100 and vm:101.');
  });

  it('says when the time limit cut it short', () => {
    expect(advise(sketch(blockedByPartner()), context(0)).complete).toBe(false);
  });

  it('offers only fixes that can be written', () => {
    fc.assert(
      fc.property(
        fc.boolean().chain((withGroups) => smallProxmoxCluster({ withGroups })),
        (cluster) => {
          const { next: settled, outcome } = step(simulate(cluster, NOW));
          fc.pre(outcome.settles);
          for (const { steps } of advise(settled, context()).findings.flatMap(({ fixes }) => fixes)) {
            expect(objectToWrite(settled, steps, preview(settled, { steps }, NOW).steps)).toBeUndefined();
          }
        },
      ),
      seeded(100),
    );
  });
});
