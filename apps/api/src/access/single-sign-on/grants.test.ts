import { expect, test } from 'vitest';
import { grantFor } from './grants';

const GROUPS = {
  staff: { role: 'viewer' },
  dba: { role: 'operator', clusters: ['orders'] },
  web: { role: 'operator', clusters: ['shop', 'orders'] },
  ops: { role: 'operator' },
};

test.each([
  [[], undefined],
  [['guests', 'constructor'], undefined],
  [['staff'], { role: 'viewer' }],
  [['staff', 'dba'], { role: 'operator', clusters: ['orders'] }],
  [['dba', 'web'], { role: 'operator', clusters: ['orders', 'shop'] }],
  [['dba', 'ops'], { role: 'operator' }],
])('the groups %j give %j', (groups, grant) => {
  expect(grantFor(groups, GROUPS)).toEqual(grant);
});
