import { execFileSync } from 'node:child_process';
import { applyDraft, card, chip, expect, nodeAction, openPage, test, tray, uniqueName } from './fixtures';

const LOCAL_DISKS = new URL('clusters/local-disks', import.meta.url).pathname;

test('a new user imports an archive, reads why it is red, applies the fix, and sees what is left', async ({
  page,
  checkAccessibility,
}) => {
  const dialog = page.getByRole('dialog');
  const buffer = execFileSync('tar', ['-czf', '-', '-C', LOCAL_DISKS, '.']);
  await page.goto('/');
  await page.getByRole('button', { name: 'Import files' }).click();
  await dialog.getByLabel('Name').fill(uniqueName('disks'));
  await dialog
    .locator('input[type=file]')
    .first()
    .setInputFiles({ name: 'berth-cluster.tar.gz', mimeType: 'application/gzip', buffer });
  await dialog.getByRole('button', { name: 'Import', exact: true }).click();
  await dialog.getByRole('button', { name: 'open the board' }).click();

  await expect(page.getByText(/A failure of b leaves .* in error/)).toBeVisible();
  await nodeAction(page, 'b', 'Simulate a failure');
  await expect(chip(page, 'a', 'ct:107')).toContainText(
    'It cannot start on a: its disk is on local-lvm of b.',
  );
  await checkAccessibility();
  await tray(page).getByRole('button', { name: 'Discard' }).click();

  await openPage(page, 'Scores');
  await page.getByTitle('c: Cannot start here: its disk is on local-lvm of b.').first().click();
  await expect(dialog.getByRole('row', { name: /^c/ })).toContainText('Move the disk to shared storage.');
  await checkAccessibility();
  await page.keyboard.press('Escape');

  await openPage(page, 'Advice');
  await expect(page.getByText(/strict rule only-b/)).toBeVisible();
  await page.getByRole('button', { name: 'Add to draft' }).click();
  await applyDraft(page);

  // The rule keeps them out of error. Only shared or replicated storage would keep them running.
  await expect(page.getByRole('list', { name: 'Findings' })).not.toContainText('could send');
  await expect(page.getByRole('list', { name: 'Findings' })).toContainText(
    'Move the disk to shared storage.',
  );
  await openPage(page, 'Board');
  await expect(page.getByText(/A failure of b strands/)).toBeVisible();
  await nodeAction(page, 'b', 'Simulate a failure');
  await expect(chip(page, 'b', 'ct:107')).toContainText('Stranded');
});

test('a move that would fail is not offered, and a reboot shows what is frozen', async ({
  page,
  openCluster,
  checkAccessibility,
}) => {
  await openCluster({ example: 'proxmox-9-hardware' });
  const dialog = page.getByRole('dialog');
  await chip(page, 'pve2', 'vm:105').click();
  await dialog.getByRole('button', { name: 'Move…' }).click();
  const target = (node) => dialog.getByRole('radio', { name: node });
  await expect(target('pve1')).toHaveAccessibleDescription(/has no entry for pve1/);
  await expect(target('pve3')).toHaveAccessibleDescription(/only by a restart/);
  await expect(target('pve3')).toBeDisabled();
  await checkAccessibility();
  await dialog.getByLabel('Stop it and start it there').check();
  await expect(target('pve1')).toBeDisabled();
  await target('pve3').check();
  await dialog.getByRole('button', { name: 'Add to draft' }).click();
  await expect(chip(page, 'pve3', 'vm:105')).toContainText('restarts');
  await tray(page).getByRole('button', { name: 'Discard' }).click();

  await nodeAction(page, 'pve3', 'Start maintenance');
  await expect(chip(page, 'pve3', 'vm:106')).toContainText(/retried for ever: its ISO is on local of pve3/);
  await tray(page).getByRole('button', { name: 'Discard' }).click();

  await nodeAction(page, 'pve1', 'Simulate a reboot');
  await expect(card(page, 'pve1').getByText('Rebooting')).toBeVisible();
  await expect(chip(page, 'pve1', 'vm:100')).toContainText('frozen until pve1 returns');
  await expect(tray(page).getByRole('button', { name: 'Nothing to save' })).toBeDisabled();
});
