import { pacemakerRuleSchema } from '@berth/model';
import { expect, test } from 'vitest';
import { reshape } from './rule-form';
import { pacemakerRuleSentence } from './rule-types/rule-types';

const cluster = { nodes: [{ name: 'alpha' }] };
const pair = { type: 'order', id: 'rule', enabled: true, first: 'db', second: 'web' };

test.each([
  ['scored-location', 'plain', 'Draw db to alpha (100).'],
  ['scored-location', 'sets', 'Draw db and web to alpha (100).'],
  ['scored-colocation', 'plain', 'Keep db with web.'],
  ['scored-colocation', 'sets', 'Keep db and web together.'],
  ['order', 'plain', 'Start db, then start web.'],
  ['order', 'sets', 'Start db and web in turn.'],
  ['ticket', 'plain', 'Run db only with the ticket east.'],
  ['ticket', 'sets', 'Run db and web only with the ticket east.'],
])('a rule that becomes %s, named as %s, keeps its members', (type, naming, sentence) => {
  const rule = { ...reshape(pair, type, naming, cluster), ...(type === 'ticket' && { ticket: 'east' }) };
  expect(pacemakerRuleSentence(pacemakerRuleSchema.parse(rule))).toBe(sentence);
});
