import { simulate } from '@berth/engine';
import { fail, location, move, NOW, proxmoxCluster } from '@berth/testing';
import { describe, expect, test } from 'vitest';
import { forecastOf, judge, PATIENCE_MS } from './judge';

const rules = [location('pinned', ['vm:101'], { pve1: 0 }, { strict: true })];
const start = simulate(
  proxmoxCluster({ on: { pve1: ['vm:100', 'vm:101'], pve2: [], pve3: ['vm:102'] }, rules }),
);

function judgeAfter(change, sketch, ageMs = 0) {
  const forecast = forecastOf(start, start.step([change], { now: NOW }).next);
  const { verdict, outcomes } = judge(forecast, simulate(proxmoxCluster({ rules, ...sketch })), ageMs);
  return [verdict, Object.fromEntries(outcomes.map(({ resource, status }) => [resource, status]))];
}

const inPhase = (phase, more = {}) => ({ status: { phase, confirmed: false, ...more } });

describe('a failover', () => {
  const down = {
    nodes: { pve1: { state: 'offline', fenced: true } },
    resources: { 'vm:101': inPhase('recovery') },
  };

  test('is open until the node is fenced, even for a resource that is to be stranded', () => {
    const on = { pve1: ['vm:100', 'vm:101'], pve2: [], pve3: ['vm:102'] };
    expect(judgeAfter(fail('pve1'), { ...down, on })).toEqual([
      'pending',
      { 'vm:100': 'waiting', 'vm:101': 'waiting' },
    ]);
    expect(judgeAfter(fail('pve1'), { ...down, on }, PATIENCE_MS)).toEqual([
      'missed',
      { 'vm:100': 'differs', 'vm:101': 'confirmed' },
    ]);
  });

  test('held if all is where Berth said', () => {
    const on = { pve1: ['vm:101'], pve2: ['vm:100'], pve3: ['vm:102'] };
    expect(judgeAfter(fail('pve1'), { ...down, on })).toEqual([
      'held',
      { 'vm:100': 'confirmed', 'vm:101': 'confirmed' },
    ]);
  });

  test('missed if a resource moved that was to stay', () => {
    const on = { pve1: ['vm:101'], pve2: ['vm:100', 'vm:102'], pve3: [] };
    expect(judgeAfter(fail('pve1'), { ...down, on })).toEqual([
      'missed',
      expect.objectContaining({ 'vm:102': 'differs' }),
    ]);
  });

  test('is overtaken if the node returns first', () => {
    const on = { pve1: ['vm:100', 'vm:101'], pve2: [], pve3: ['vm:102'] };
    expect(judgeAfter(fail('pve1'), { on })[0]).toBe('overtaken');
  });
});

describe('a requested move', () => {
  const on = { pve1: ['vm:100', 'vm:101'], pve2: [], pve3: ['vm:102'] };

  test('that the manager never takes up is missed in the end', () => {
    expect(judgeAfter(move('vm:100', 'pve2'), { on })).toEqual(['pending', { 'vm:100': 'waiting' }]);
    expect(judgeAfter(move('vm:100', 'pve2'), { on }, PATIENCE_MS)).toEqual([
      'missed',
      { 'vm:100': 'differs' },
    ]);
  });

  test('may take as long as it needs once it has begun', () => {
    const resources = { 'vm:100': inPhase('migrate', { target: 'pve2' }) };
    expect(judgeAfter(move('vm:100', 'pve2'), { on, resources }, 10 * PATIENCE_MS)).toEqual([
      'pending',
      { 'vm:100': 'moving' },
    ]);
  });
});
