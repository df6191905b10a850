import { applyDraft, expect, openPage, test, tray, uniqueName } from './fixtures';

test('a number saves what it shows, and a wrong one saves nothing', async ({ page, api, openCluster }) => {
  const name = await openCluster(undefined, 'rules?edit=rule:monitoring-home');
  const add = page.getByRole('button', { name: 'Add to draft' });
  const priority = page.getByLabel('Priority of pve5');
  await priority.click();
  await page.keyboard.press('End');
  await page.keyboard.type('2');
  await expect(priority).toHaveValue('02');
  await add.click();

  await page.goto(`/clusters/${name}?edit=resource:vm:133`);
  await page.getByLabel('Restart attempts').fill('03');
  await page.getByLabel('Relocation attempts').fill('');
  await expect(add).toBeDisabled();
  await page.getByLabel('Relocation attempts').pressSequentially('10,000');
  await add.click();

  await page.goto(`/clusters/${name}?edit=node:pve1`);
  await page.getByRole('button', { name: 'Add to Attributes' }).click();
  await page.getByPlaceholder('Name').last().fill('row ');
  await page.getByPlaceholder('Value').last().fill('A ');
  await add.click();
  await applyDraft(page);

  const { nodes, resources, rules } = (await api.get(`/clusters/${name}/state`)).body.cluster;
  expect(rules.find(({ id }) => id === 'monitoring-home').nodes).toEqual({ pve3: 0, pve5: 2 });
  expect(resources.find(({ id }) => id === 'vm:133')).toMatchObject({ maxRestart: 3, maxRelocate: 10_000 });
  expect(nodes[0].attributes.row).toBe('A');
});

test('scores, dates, masks and properties save what they show', async ({
  page,
  openCluster,
  checkAccessibility,
}) => {
  const name = await openCluster({ example: 'pacemaker-database' }, 'settings?edit=rule:backup-in-west');
  const editor = page.getByRole('form');
  const add = editor.getByRole('button', { name: 'Add to draft' });
  const score = editor.getByRole('combobox', { name: 'Score' });
  await score.fill('-INF');
  await expect(editor).toContainText('Never run backup');
  await score.fill('1k');
  await expect(add).toBeDisabled();
  await score.fill('5');
  await editor.getByRole('button', { name: 'Time test' }).click();
  await editor.getByLabel('Kind of time test').selectOption('gt');
  await editor.getByLabel('From').fill('2030-02-31');
  await expect(editor).toContainText('A day that exists');
  await checkAccessibility();
  await editor.getByRole('button', { name: 'Cancel' }).click();

  const priority = page.getByLabel('priority', { exact: true });
  await priority.pressSequentially('1k');
  await priority.blur();
  await expect(priority).toHaveValue('');
  await page.getByRole('button', { name: 'Add to Other properties' }).click();
  await page.getByLabel('Other properties: name 2').fill('batch-limit');
  await page.getByLabel('Other properties: value 2').fill('5');
  await expect(tray(page).getByRole('list', { name: 'Changes' }).getByRole('listitem')).toHaveCount(1);
  await tray(page).getByRole('button', { name: 'Discard' }).click();
  await expect(page.getByLabel('Other properties: name 2')).toBeHidden();

  await page.goto(`/clusters/${name}?edit=resource:fence`);
  await page.getByLabel('Parameters: name 1').fill('renamed');
  await expect(editor).toContainText('renamed needs a value.');
  await expect(add).toBeDisabled();
});

test('a group’s member shows the failback that is in force', async ({ page, api, openCluster }) => {
  const name = await openCluster({ example: 'proxmox-8-groups' });
  const changes = [{ op: 'set-options', options: { 'use-location-rules': true } }];
  await api.post(`/clusters/${name}/changes`, { changes });
  const { groups, resources } = (await api.get(`/clusters/${name}/state`)).body.cluster;
  const member = resources.find(({ group }) => groups.find(({ id }) => id === group)?.nofailback);
  await page.goto(`/clusters/${name}?edit=resource:${member.id}`);
  const failback = page.getByRole('switch', { name: 'Failback' });
  await expect(failback).not.toBeChecked();
  await expect(failback).toBeDisabled();
});

test('a stray click loses no work, and a double click acts once', async ({ page, api, openCluster }) => {
  await openCluster(undefined, 'resources?q=directory&edit=rule:');
  await page.getByLabel('Comment').fill('half done');
  await page.getByRole('link', { name: 'directory-1' }).waitFor();
  await page.getByRole('checkbox', { name: 'Select all' }).check();
  await page.getByRole('button', { name: 'Add to', exact: true }).click();
  await page.getByRole('menuitem', { name: 'A new rule' }).click();
  await expect(page.getByRole('form')).toContainText('directory-2');

  await openPage(page, 'Rules');
  await page.getByRole('link', { name: 'mail-home' }).click();
  await page.getByRole('button', { name: 'Keep editing' }).click();
  await expect(page.getByLabel('Comment')).toHaveValue('half done');
  await page.getByRole('link', { name: 'mail-home' }).click();
  await page.getByRole('button', { name: 'Discard it' }).click();
  await page.getByRole('button', { name: 'Close the editor' }).click();

  await openPage(page, 'Board');
  await page.getByRole('button', { name: 'What if pve1 fails?' }).dblclick();
  await expect(tray(page).getByRole('list', { name: 'Changes' })).toHaveText(/^pve1 fails\s*Simulated$/);

  const token = uniqueName('twice');
  const dialog = page.getByRole('dialog');
  await page.goto('/tokens');
  await page.getByRole('button', { name: 'Issue a token' }).click();
  await dialog.getByLabel('Name').fill(token);
  await page.mouse.click(5, 5);
  await dialog.getByRole('button', { name: 'Issue' }).dblclick({ delay: 100 });
  await expect(dialog).toContainText('Copy its secret now');
  await page.mouse.click(5, 5);
  await expect(dialog).toContainText('Copy its secret now');
  await api.delete(`/tokens/${token}`);
});
