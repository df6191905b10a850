import { location, proxmoxCluster, proxmoxRule, seeded, separate, together } from '@berth/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shift } from './priorities';
import { changesFor, formOf, ruleOf } from './rule-form';
import { ruleSentence } from './sentence';

const cluster = proxmoxCluster({
  on: { pve1: ['vm:100', 'vm:101'] },
  resources: { 'vm:100': { name: 'db' } },
});

test.each([
  [
    location('rule', ['vm:100'], { pve3: 1, pve1: 10, pve2: 1 }),
    'Run db on pve1, else pve2 or pve3, else on any node.',
  ],
  [location('rule', ['vm:100'], { pve1: 0 }, { strict: true }), 'Run db on pve1, and nowhere else.'],
  [
    location('rule', ['vm:100'], { pve1: 0, pve2: 0 }, { strict: true, affinity: 'negative' }),
    'Never run db on pve1 or pve2.',
  ],
  [together('rule', 'vm:100', 'vm:101'), 'Keep db and vm:101 on the same node.'],
  [separate('rule', 'vm:100', 'vm:101'), 'Keep db and vm:101 on different nodes.'],
])('a rule is said back in one sentence: %#', (rule, sentence) => {
  expect(ruleSentence(rule, cluster)).toBe(sentence);
});

test('opening any rule and touching nothing changes nothing', () => {
  fc.assert(
    fc.property(proxmoxRule('rule', ['pve1', 'pve2', 'pve3'], ['vm:100', 'vm:101', 'vm:102']), (rule) => {
      expect(ruleOf(formOf(rule))).toEqual(rule);
      expect(changesFor(formOf(rule), rule)).toEqual([]);
    }),
    seeded(),
  );
});

test('a change of members alone leaves the rest of the rule to whoever else edits it', () => {
  const rule = separate('apart', 'vm:100', 'vm:101');
  expect(changesFor({ ...formOf(rule), resources: ['vm:100', 'vm:102'] }, rule)).toEqual([
    { op: 'add-rule-member', id: 'apart', resource: 'vm:102' },
    { op: 'remove-rule-member', id: 'apart', resource: 'vm:101' },
  ]);
});

test('a node leaves a tie before it passes another', () => {
  expect(shift({ a: 0, b: 0 }, 'b', 'up')).toEqual({ a: 0, b: 1 });
  expect(shift({ a: 0, b: 1 }, 'b', 'down')).toEqual({ a: 0, b: 0 });
  expect(shift({ a: 5, b: 9 }, 'b', 'up')).toEqual({ a: 5, b: 9 });
});
