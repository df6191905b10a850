import type { Page } from '@playwright/test';
import { applyDraft, expect, openPage, test, tray } from './fixtures';

async function pick(page: Page, field: string, text: string) {
  await page.getByRole('form').getByRole('combobox', { name: field }).fill(text);
  await page.getByRole('form').getByRole('option', { name: text }).first().click();
}

test('a new rule shows its moves and scores as it is typed', async ({
  page,
  api,
  openCluster,
  checkAccessibility,
}) => {
  const name = await openCluster(undefined, 'rules');
  await page.getByRole('button', { name: 'New rule' }).click();
  await pick(page, 'Resources', 'wiki');
  await pick(page, 'Add a node', 'pve4');
  await pick(page, 'Add a node', 'pve5');
  await page.getByRole('button', { name: 'Prefer pve5 more' }).click();
  await page.getByLabel('Comment').fill('<img src=x> stays text');

  const editor = page.getByRole('form', { name: 'New rule' });
  await expect(editor).toContainText('Run wiki on pve5, else pve4, else on any node.');
  await expect(tray(page)).toContainText('pve2 → pve5');
  await checkAccessibility();
  await tray(page).getByRole('link', { name: 'wiki', exact: true }).click();
  await expect(page.getByRole('dialog').getByRole('row', { name: /^pve5/ })).toContainText('Chosen');
  await page.keyboard.press('Escape');

  await editor.getByRole('button', { name: 'Add to draft' }).click();
  await applyDraft(page);
  await page.getByRole('searchbox').fill('wiki');
  await expect(page.getByRole('row', { name: /wiki-home/ })).toContainText('<img src=x> stays text');
  expect((await api.get(`/clusters/${name}/rules/wiki-home`)).body.nodes).toEqual({ pve4: 0, pve5: 1 });
});

test('a conflict names the other rule beside the field, and links to it', async ({ page, openCluster }) => {
  await openCluster(undefined, 'rules?edit=rule:');
  await page.getByRole('form').getByText('Together', { exact: true }).click();
  await pick(page, 'Resources', 'tag:dns');

  const conflict = page.getByRole('form').getByRole('alert');
  await expect(conflict).toContainText('Keep dns-1 and dns-2 on different nodes.');
  await conflict.getByRole('link', { name: 'dns-apart' }).click();
  await page
    .getByRole('dialog', { name: 'Keep what you typed?' })
    .getByRole('button', { name: 'Add' })
    .click();
  await expect(page.getByRole('row', { name: /dns-apart/ }).first()).toContainText('Dropped');

  await page.getByRole('form', { name: 'Rule dns-apart' }).getByRole('button', { name: 'Delete' }).click();
  await expect(tray(page).getByRole('list', { name: 'Moves' })).toContainText('dns-1-together');
});

test('resources are sorted, filtered and edited in bulk, and the heat map follows', async ({
  page,
  openCluster,
  checkAccessibility,
}) => {
  await openCluster(undefined, 'resources');
  await page.getByRole('button', { name: 'Resource', exact: true }).click();
  await page.getByRole('searchbox').fill('tag:windows');
  await expect(page).toHaveURL(/q=tag:windows/);
  await page.reload();
  await expect(
    page.getByRole('table').getByRole('link', { name: /^(directory-\d|file-server)$/ }),
  ).toHaveText(['directory-1', 'directory-2', 'file-server']);

  await page.getByRole('checkbox', { name: 'Select all' }).check();
  await page.getByRole('button', { name: 'Failback' }).first().click();
  await page.getByRole('menuitem', { name: 'Off' }).click();
  await expect(tray(page)).toContainText('Edit vm:130, vm:131 and vm:132: failback off');
  await page.getByRole('button', { name: 'Move vm:132' }).click();
  await page.getByRole('radio', { name: 'pve5' }).check();
  await page.getByRole('button', { name: 'Add to draft' }).click();
  await expect(page.getByRole('row', { name: /file-server/ })).toContainText('pve3 → pve5');
  await checkAccessibility();

  await openPage(page, 'Scores');
  await page.getByLabel('Filter by resource').selectOption('moved');
  const cells = page.getByRole('row', { name: /file-server/ }).getByRole('cell');
  await expect(cells.nth(4)).toContainText('✓');
  await checkAccessibility();
  await cells.nth(0).click();
  await expect(
    page.getByRole('dialog', { name: 'Why is file-server on pve5?' }).getByRole('row'),
  ).toHaveCount(6);
});
