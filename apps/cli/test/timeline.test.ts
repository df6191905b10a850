import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { berth, berthJson, folderOf } from './berth';

const REPORT = 'libs/planning/src/timeline/test/incident.tar.bz2';

test('a report tells why a group moved', () => {
  const { status, stdout } = berth(['timeline', REPORT, '--resource', 'web']);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /17:22:22 UTC {2}DC node3 .*pe-input-20\n {2}The fail count .*\n {2}> web-server moves from node2 to node1/,
  );
  expect(stdout).toContain('quiet transitions)');
  expect(berth(['timeline', REPORT, '--resource', 'wbe'])).toMatchObject({ status: 2, stdout: '' });
});

test('a folder is searched to any depth', () => {
  const folder = folderOf({ 'notes.txt': 'hello' });
  execFileSync('tar', ['-xf', `${import.meta.dirname}/../../../${REPORT}`, '-C', folder]);
  expect(berthJson(['timeline', folder]).transitions).toHaveLength(101);
});
