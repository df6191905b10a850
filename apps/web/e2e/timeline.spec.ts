import { join } from 'node:path';
import { chip, expect, test } from './fixtures';

const REPORT = join(import.meta.dirname, '../../../libs/planning/src/timeline/test/incident.tar.bz2');

test('a report tells why web moved, and that moment opens on the board', async ({
  page,
  checkAccessibility,
}) => {
  await page.goto('/');
  await page.getByRole('button', { name: 'Why did it move?' }).click();
  await page.locator('input[type=file]').setInputFiles(REPORT);
  await checkAccessibility();
  await page.getByRole('button', { name: 'Show the timeline' }).click();
  await page.getByRole('combobox', { name: 'Follow one resource' }).fill('web');
  await page.getByRole('option', { name: 'web', exact: true }).click();

  const transition = (number) => page.getByRole('article').filter({ hasText: `pe-input-${number} on node3` });
  await expect(transition(17)).toContainText('migration-threshold of web-server was set to 1');
  await expect(transition(19)).toContainText('The monitor of web-server failed on node2');
  await expect(transition(20)).toContainText('web-address moves from node2 to node1');
  await expect(transition(20)).toContainText('a fail count of 1 on node2, and a migration-threshold of 1');
  await expect(transition(18)).toBeHidden();
  await page.getByText('1 quiet transition', { exact: true }).first().click();
  await checkAccessibility();

  await transition(20).scrollIntoViewIfNeeded();
  await transition(20).getByRole('button', { name: 'Open on the board' }).click();
  await expect(page).toHaveURL(/clusters\/incident-2027-01-04-172222/);
  await expect(chip(page, 'node2', 'web-address')).toBeVisible();
  await page.goBack();
  await expect(transition(20)).toContainText('web-server moves');
});
