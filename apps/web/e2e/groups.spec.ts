import { readFile } from 'node:fs/promises';
import { applyDraft, expect, openPage, test, tray } from './fixtures';

test('groups are edited, and become rules without a move', async ({
  page,
  openCluster,
  checkAccessibility,
}) => {
  await openCluster({ example: 'proxmox-8-groups' }, 'groups');
  await page.getByRole('link', { name: 'prefer-hv1' }).click();
  await page.getByLabel('Priority of hv3').fill('5');
  await expect(tray(page)).toContainText('hv1 → hv3');
  await checkAccessibility();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('link', { name: 'prefer-hv1' }).click();
  await page.getByLabel('Restricted').check();
  await page.getByRole('button', { name: 'Add to draft' }).click();

  await page.getByRole('button', { name: 'Migrate to rules' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('Nothing moves');
  await expect(dialog.getByRole('row', { name: /^fast-storage/ })).toContainText('ha-group-fast-storage');
  await expect(dialog.getByRole('row', { name: /^prefer-hv1/ })).toContainText('strict');
  await expect(dialog.getByRole('row', { name: /^lab/ })).toContainText('discarded');
  await expect(dialog).toContainText('Failback becomes off for');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    dialog.getByRole('button', { name: 'Download rules.cfg' }).click(),
  ]);
  expect(await readFile(await download.path(), 'utf8')).toContain('node-affinity: ha-group-fast-storage');
  await checkAccessibility();

  await dialog.getByRole('button', { name: 'Add to draft' }).click();
  await applyDraft(page);
  const groupsTab = page.getByRole('navigation').getByRole('link', { name: 'Groups' });
  await expect(groupsTab).toBeHidden();

  // Switching the flag off again suspends the new rules, and brings the groups' page back.
  await openPage(page, 'Settings');
  await page.getByRole('switch', { name: 'use-location-rules' }).click();
  await expect(page.getByText('4 location rules are kept, but not in force.')).toBeVisible();
  await expect(groupsTab).toBeVisible();
});
