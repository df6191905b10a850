import { readFileSync } from 'node:fs';
import { applyDraft, chip, expect, openPage, test, tray, uniqueName } from './fixtures';

const CIB = readFileSync(new URL('../../../examples/pacemaker-database/cib.xml', import.meta.url));

test('an imported constraint is edited, and shows its move, the parts of the score and its commands', async ({
  page,
  checkAccessibility,
}) => {
  await page.goto('/');
  await page.getByRole('button', { name: 'Import files' }).click();
  const dialog = page.getByRole('dialog');
  await dialog
    .locator('input[type=file]')
    .setInputFiles({ name: 'cib.xml', mimeType: 'text/xml', buffer: CIB });
  await dialog.getByLabel('Name').fill(uniqueName('orders'));
  await dialog.getByRole('button', { name: 'Import' }).click();
  await dialog.getByRole('button', { name: 'open the board' }).click();
  await expect(chip(page, 'db3', 'reports')).toBeVisible();

  await openPage(page, 'Rules');
  await page.getByRole('link', { name: 'backup-in-west' }).click();
  const editor = page.getByRole('form', { name: 'Rule backup-in-west' });
  await editor.getByRole('combobox', { name: 'Value', exact: true }).fill('east');
  await editor.getByRole('combobox', { name: 'Score' }).fill('500');
  await expect(editor).toContainText('Draw backup to nodes where site is east (500).');
  await expect(tray(page).getByRole('list', { name: 'Moves' })).toContainText('db3 → db1');
  await expect(tray(page).getByRole('list', { name: 'Actions' })).toContainText(
    'Migrate reports live from db3 to db1',
  );
  await checkAccessibility();

  await tray(page).getByRole('link', { name: 'reports', exact: true }).first().click();
  await expect(dialog.getByRole('row', { name: /^db1/ })).toContainText('Inherited from backup');
  await expect(dialog.getByRole('row', { name: /^db2/ })).toContainText('cli-ban-reports-on-db2');
  await page.keyboard.press('Escape');

  await editor.getByRole('button', { name: 'Add to draft' }).click();
  await tray(page).getByRole('button', { name: 'Review and apply' }).click();
  await dialog.getByRole('tab', { name: 'Commands' }).click();
  await expect(dialog).toContainText('constraint-id=backup-in-west score=500 site eq east');
  await dialog.getByRole('button', { name: 'Apply', exact: true }).click();
  await expect(dialog).toBeHidden();
  await openPage(page, 'Board');
  await expect(chip(page, 'db1', 'reports')).toBeVisible();
});

test('a cluster is made from empty', async ({ page, api, openCluster, checkAccessibility }) => {
  const name = await openCluster({ manager: 'pacemaker' }, '?edit=node:');
  const editor = page.getByRole('form');
  await editor.getByLabel('Name', { exact: true }).fill('alpha');
  await editor.getByRole('button', { name: 'Add to draft' }).click();

  await openPage(page, 'Resources');
  await page
    .getByRole('button', { name: /^(New|Add) resource/ })
    .first()
    .click();
  await editor.getByLabel('Name', { exact: true }).fill('ip');
  await editor.getByText('Template', { exact: true }).click();
  await editor.getByLabel('Agent').fill('ocf:heartbeat:IPaddr2');
  await editor.getByRole('button', { name: 'Add to draft' }).click();
  await expect(page.getByRole('row', { name: /template/ })).toBeVisible();

  await page.getByRole('button', { name: 'New resource' }).click();
  await editor.getByLabel('Name', { exact: true }).fill('address');
  await editor.getByRole('combobox', { name: 'Template' }).selectOption('ip');
  await editor.getByRole('button', { name: 'Add to Parameters' }).click();
  await editor.getByLabel('Parameters: name 1').fill('ip');
  await editor.getByLabel('Parameters: value 1').fill('192.0.2.7');
  await expect(tray(page)).toContainText('Start address on alpha');
  await checkAccessibility();
  await editor.getByRole('button', { name: 'Add to draft' }).click();

  await openPage(page, 'Settings');
  await page.getByLabel('placement-strategy').selectOption('balanced');
  await page.getByRole('button', { name: 'New tag' }).click();
  await editor.getByLabel('Name').fill('front');
  await editor.getByRole('combobox', { name: 'Resources' }).fill('address');
  await page.keyboard.press('Enter');
  await editor.getByRole('button', { name: 'Add to draft' }).click();
  await applyDraft(page);
  const { body } = await api.get(`/clusters/${name}/state`);
  expect(body.placement.address.nodes).toEqual(['alpha']);
  expect(body.cluster.options.properties['placement-strategy']).toBe('balanced');
  expect(body.cluster.options.tags).toEqual({ front: ['address'] });
  expect(body.cluster.resources[1].template).toBe('ip');
  expect(JSON.stringify(body)).not.toContain('192.0.2.7');
});

test('a group’s order and an operation’s timeout are edited', async ({
  page,
  api,
  openCluster,
  checkAccessibility,
}) => {
  const name = await openCluster({ example: 'pacemaker-database' }, 'resources?edit=resource:web');
  await page.getByRole('button', { name: 'Start nginx earlier' }).click();
  await page.getByRole('button', { name: 'Add to draft' }).click();
  await page.getByRole('button', { name: 'Edit postgres', exact: true }).click();
  const monitor = page.getByRole('group', { name: 'Operation 1' });
  await monitor.getByLabel('Timeout').fill('45s');
  await checkAccessibility();
  await page.getByRole('button', { name: 'Add to draft' }).click();

  await tray(page).getByRole('button', { name: 'Review and apply' }).click();
  await page.getByRole('tab', { name: 'Differences' }).click();
  await expect(page.getByRole('dialog')).toContainText('web-address, nginx → nginx, web-address');
  await page.getByRole('button', { name: 'Apply', exact: true }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  const { resources } = (await api.get(`/clusters/${name}/state`)).body.cluster;
  expect(resources.find(({ id }) => id === 'postgres').operations[0].settings.timeout).toBe('45s');
});
