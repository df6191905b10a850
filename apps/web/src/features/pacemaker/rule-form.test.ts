import { pacemakerRuleSchema } from '@berth/model';
import { pcmk, seeded } from '@berth/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applied, draftOn, example, written } from '../../../test/drafting';
import { rulesOf } from '../../cluster/catalog';
import { readScore } from './fields';
import { reordering } from './resource-form';
import { reshape } from './rule-form';
import { pacemakerRuleSentence } from './rule-types/rule-types';

const cluster = { nodes: [{ name: 'alpha' }] };
const pair = { type: 'order', id: 'rule', enabled: true, first: 'db', second: 'web' };

test.each([
  ['scored-location', 'plain', 'Draw db to alpha (100).'],
  ['scored-location', 'sets', 'Draw db and web to alpha (100).'],
  ['scored-colocation', 'plain', 'Keep db with web.'],
  ['scored-colocation', 'sets', 'Keep web and db together.'],
  ['order', 'plain', 'Start db, then start web.'],
  ['order', 'sets', 'Start db and web in turn.'],
  ['ticket', 'plain', 'Run db only with the ticket east.'],
  ['ticket', 'sets', 'Run db and web only with the ticket east.'],
])('a rule that becomes %s, named as %s, keeps its members', (type, naming, sentence) => {
  const rule = { ...reshape(pair, type, naming, cluster), ...(type === 'ticket' && { ticket: 'east' }) };
  expect(pacemakerRuleSentence(pacemakerRuleSchema.parse(rule))).toBe(sentence);
});

test.each([
  { type: 'scored-location', resource: 'db', role: 'Promoted', node: 'alpha', score: 5 },
  { type: 'scored-colocation', resource: 'ip', with: 'db', withRole: 'Promoted', score: 5, influence: false },
  { type: 'scored-colocation', resource: 'ip', with: 'db', score: 5 },
  {
    type: 'order',
    first: 'db',
    firstAction: 'promote',
    second: 'ip',
    secondAction: 'start',
    symmetrical: false,
  },
  { type: 'ticket', resource: 'db', role: 'Promoted', ticket: 'east' },
])('a $type rule keeps its roles through sets and back', (fields) => {
  const rule = { id: 'rule', enabled: true, ...fields };
  const asSets = pacemakerRuleSchema.parse(reshape(rule, rule.type, 'sets', cluster));
  expect(reshape(asSets, rule.type, 'plain', cluster)).toEqual(rule);
});

test('a score is what was typed, or nothing', () => {
  const texts = ['-INF', '+infinity', '10,000', '-007', '1k', '1,5', '', '2000000', '--1'];
  expect(texts.map(readScore)).toEqual([-1e6, 1e6, 10_000, -7, ...Array(5).fill(undefined)]);
});

test('a colocation says its influence', () => {
  const rule = {
    type: 'scored-colocation',
    id: 'rule',
    resource: 'backup',
    with: 'db',
    score: 1e6,
    influence: false,
  };
  expect(pacemakerRuleSentence(rule)).toBe('Keep backup with db; backup never moves db once that runs.');
});

test('a member is in the rules of its group or clone', () => {
  const idsOf = (id) => rulesOf(example('pacemaker-database'), id).map((rule) => rule.id);
  expect(idsOf('nginx')).toEqual(['web-home']);
  expect(idsOf('postgres')).toContain('primary-in-east');
});

test('a group can be put in any order, and then in another', () => {
  const ids = ['a', 'b', 'c', 'd'];
  const members = ids.map((id) => pcmk.primitive(id, { parent: 'stack' }));
  const start = written(example('pacemaker-database'), [pcmk.holder('group', 'stack'), ...members]);
  const order = fc.shuffledSubarray(ids, { minLength: ids.length });
  fc.assert(
    fc.property(order, order, (first, second) => {
      const store = draftOn(start);
      store.add(reordering('stack', ids, first));
      store.add(reordering('stack', first, second));
      expect(store.getState().conflicts).toEqual([]);
      expect(applied(store).resources.flatMap(({ id, parent }) => (parent === 'stack' ? id : []))).toEqual(
        second,
      );
    }),
    seeded(25),
  );
});
