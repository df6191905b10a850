import { expect, PASSWORD, test, uniqueName } from './fixtures';

test('a user who is limited to one cluster sees no other, and loses it while their tab is open', async ({
  page,
  api,
  browser,
  baseURL,
  checkAccessibility,
}) => {
  const [own, other, name] = ['own', 'other', 'limited'].map(uniqueName);
  for (const cluster of [own, other]) await api.post('/clusters', { name: cluster, manager: 'proxmox' });
  await api.post('/users', { name, role: 'operator', password: PASSWORD });
  const dialog = page.getByRole('dialog');

  await page.goto('/users');
  await page.getByRole('button', { name: `Clusters of ${name}: All` }).click();
  await dialog.getByRole('radio', { name: 'Only some' }).check();
  await dialog.getByRole('combobox', { name: 'Which clusters' }).fill(own);
  await page.getByRole('option', { name: own }).click();
  await dialog.getByText(`Clusters of ${name}`).click();
  await checkAccessibility();
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('button', { name: `Clusters of ${name}: ${own}` })).toBeVisible();

  const context = await browser.newContext({ baseURL, storageState: undefined });
  await context.request.post('/api/auth/session', { data: { name, password: PASSWORD } });
  const theirs = await context.newPage();
  await theirs.goto('/');
  const main = theirs.getByRole('main');
  await expect(main).toContainText(own);
  await expect(main).not.toContainText(other);
  await expect(main).not.toContainText('Import files');
  await api.patch(`/users/${name}`, { clusters: [other] });
  await expect(main).toContainText(other);
  await expect(main).not.toContainText(own);
  await context.close();
});

test('a token is issued for one cluster', async ({ page, api, checkAccessibility }) => {
  const [cluster, name] = ['own', 'timer'].map(uniqueName);
  await api.post('/clusters', { name: cluster, manager: 'proxmox' });
  const dialog = page.getByRole('dialog');

  await page.goto('/tokens');
  await page.getByRole('button', { name: 'Issue a token' }).click();
  await dialog.getByLabel('Name').fill(name);
  await dialog.getByRole('radio', { name: 'Uploader' }).check();
  await dialog.getByRole('radio', { name: 'Only some' }).check();
  await dialog.getByRole('combobox', { name: 'Which clusters' }).fill(cluster);
  await page.getByRole('option', { name: cluster }).click();
  await dialog.getByLabel('Name').click();
  await checkAccessibility();
  await dialog.getByRole('button', { name: 'Issue' }).click();
  await dialog.getByRole('button', { name: 'Done' }).click();
  await expect(page.getByRole('row', { name })).toContainText(`Uploader${cluster}`);
});
