import { preview, simulate } from '@berth/engine';
import { fail, GiB, location, NOW, putRule, seeded, separate, smallProxmoxCluster } from '@berth/testing';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { blockedByPartner, context, follow, inTrouble, sketch, step, tightCluster } from '../test/support';
import { compareResilience } from './impact';
import { safeguards } from './safeguards';
import { inspectFailure } from './scenario';
import { sweep } from './sweep';

const singles = (simulation) => sweep(simulation, {}, context());
const roomy = { on: { pve1: ['vm:100'], pve2: ['ct:101'], pve3: [] } };

describe('the sweep', () => {
  it('equals a separate preview of each failure', () => {
    fc.assert(
      fc.property(smallProxmoxCluster(), fc.constantFrom(1, 2), (cluster, failures) => {
        const { scenarios } = sweep(simulate(cluster, NOW), { failures }, context());
        const { length } = cluster.nodes;
        expect(new Set(scenarios.map(({ nodes }) => nodes.join())).size).toBe(
          failures === 1 ? length : (length * (length - 1)) / 2,
        );
        for (const scenario of scenarios) {
          const steps = [{ changes: [] }, { changes: scenario.nodes.map(fail) }];
          const { quorate, moves, placement } = preview(
            simulate(cluster, NOW),
            { steps, include: ['placement'] },
            NOW,
          ).steps[1];
          const stranded = Object.keys(placement).filter((id) => placement[id].state === 'stranded');
          expect(scenario).toMatchObject({ quorate, stranded, moves: moves.length });
        }
      }),
      seeded(100),
    );
  });

  it('names the one failure that is not survived', () => {
    expect(singles(sketch(blockedByPartner())).verdict).toMatchObject({
      grade: 'strands',
      notSurvived: 1,
      message: 'A failure of pve1 strands vm:100.',
    });
  });

  it('fails a rack at once, with its nodes in maintenance, and says which nodes have no rack', () => {
    const rack = (name, more = {}) => ({ attributes: { rack: name }, ...more });
    const { scenarios, unlabelled } = sweep(
      sketch({
        on: { pve1: ['vm:100'], pve2: [], pve3: [], pve4: [] },
        nodes: { pve1: rack('a'), pve2: rack('a ', { state: 'maintenance' }), pve3: rack('b') },
      }),
      { by: 'rack' },
      context(),
    );
    expect(scenarios).toMatchObject([
      { values: ['a'], nodes: ['pve1', 'pve2'], grade: 'loses-quorum' },
      { values: ['b'], nodes: ['pve3'], grade: 'survives' },
    ]);
    expect(unlabelled).toEqual(['pve4']);
  });

  it('does not call a cluster safe when the time limit cut it short', () => {
    const { verdict } = sweep(sketch(roomy), {}, context(0));
    expect(verdict).toMatchObject({
      complete: false,
      passes: false,
      notChecked: 3,
      message: 'Not checked: The time limit came after 0 of 3 scenarios.',
    });
  });

  it('refuses more scenarios than it could ever try', () => {
    const on = Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`pve${i}`, []]));
    expect(() => sweep(sketch({ on }), { failures: 4 }, context())).toThrow('91390 scenarios');
  });
});

describe('one failure', () => {
  const inspect = (fields, warningLevel?) =>
    inspectFailure(sketch(fields), { nodes: ['pve1'], warningLevel }, context());

  it('counts restarts, and the guests outside HA that go down', () => {
    const failure = inspect({ ...roomy, outsideHa: { pve1: ['vm:900'], pve2: ['vm:901'] } });
    expect(failure).toMatchObject({
      guestsDown: ['vm:900'],
      scenario: { moves: 1, restarts: 1, guestsDown: 1 },
    });
  });

  it.each([
    [{ memory: 56 * GiB }, 'fits', 'survives'],
    [{ memory: 60 * GiB }, 'above-warning', 'tight'],
    [{ memory: 70 * GiB }, 'does-not-fit', 'tight'],
    [{ memory: null }, 'size-unknown', 'survives'],
    [{ cpus: 64 }, 'fits', 'survives'],
    [{ usedCpus: 15 }, 'above-warning', 'tight'],
  ])('judges a guest of %o as %s', (size, fit, grade) => {
    expect(inspect({ ...roomy, resources: { 'vm:100': size } }).scenario).toMatchObject({ fit, grade });
  });

  it('takes another warning level', () => {
    expect(inspect(roomy, 5).scenario).toMatchObject({
      fit: 'above-warning',
      peak: { meter: 'memory', percent: 6.25 },
    });
  });
});

describe('the impact of a draft', () => {
  const impact = (fields, ...changes) =>
    compareResilience(singles(sketch(fields)), singles(step(sketch(fields), ...changes).next));

  it('is worse with a rule that ties a resource to one node', () => {
    expect(impact(roomy, putRule(location('pin', ['vm:100'], { pve1: 0 }, { strict: true })))).toMatchObject({
      effect: 'worse',
      message: 'Less resilient: a failure of pve1 would strand vm:100.',
    });
  });

  it('is worse where a failure that strands one resource would strand another', () => {
    const fields = blockedByPartner({ on: { pve1: ['vm:100', 'vm:102'], pve2: ['vm:101'], pve3: [] } });
    const { worse } = impact(fields, putRule(location('pin', ['vm:102'], { pve1: 0 }, { strict: true })));
    expect(worse).toMatchObject([
      { nodes: ['pve1'], before: 'strands', after: 'strands', newlyStranded: ['vm:102'] },
    ]);
  });

  it('is better without the rule that strands, and the same with a harmless one', () => {
    expect(impact(blockedByPartner(), { op: 'delete-rule', id: 'home' }).effect).toBe('better');
    expect(impact(roomy, putRule(separate('apart', 'vm:100', 'ct:101'))).effect).toBe('same');
  });
});

describe('safeguards', () => {
  const against = (fields) => safeguards(sketch(fields), { nodes: ['pve1'] }, context()).items;

  it('turn the verdict green, the mildest first', () => {
    const found = against(blockedByPartner());
    expect(found.map(({ instructions }) => instructions)).toEqual([
      ['Move vm:101 to pve3.'],
      ['Add pve3 to home.'],
      ['Disable apart.'],
    ]);
    for (const safeguard of found)
      expect(singles(follow(sketch(blockedByPartner()), safeguard)).verdict).toEqual(safeguard.after);
    expect(found[0].after.grade).toBe('survives');
  });

  it('give way on each of several strict rules', () => {
    const pin = (id) => location(`pin-${id.slice(3)}`, [id], { pve1: 0 }, { strict: true });
    const [best] = against({
      on: { pve1: ['vm:100', 'vm:101'], pve2: [], pve3: [] },
      rules: [pin('vm:100'), pin('vm:101')],
    });
    expect(best).toMatchObject({
      instructions: [
        'Add pve2 to pin-100, if its members can run there.',
        'Add pve2 to pin-101, if its members can run there.',
      ],
      left: [],
    });
  });

  it('include a quorum device for two nodes', () => {
    expect(against({ on: { pve1: ['vm:100'], pve2: [] } })).toMatchObject([
      { instructions: ['Set up a quorum device with one vote.'], after: { grade: 'survives' } },
    ]);
  });

  it('leave in trouble just what they say', () => {
    fc.assert(
      fc.property(tightCluster(), ({ cluster, event: { node } }) => {
        const start = step(simulate(cluster, NOW)).next;
        for (const safeguard of safeguards(start, { nodes: [node] }, context()).items) {
          expect(inTrouble(step(follow(start, safeguard), fail(node)).next)).toEqual(safeguard.left);
        }
      }),
      seeded(60),
    );
  });
});
