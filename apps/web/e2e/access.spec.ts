import { applyDraft, expect, PASSWORD, test, tray, uniqueName } from './fixtures';

test('history shows a write, and undoes it as a draft that names a later conflict', async ({
  page,
  api,
  openCluster,
  checkAccessibility,
}) => {
  const name = await openCluster(undefined, 'history');
  const apply = (...changes) => api.post(`/clusters/${name}/changes`, { changes });
  const comment = (comment) => ({ op: 'set-resource', resource: 'vm:133', settings: { comment } });
  await apply({ op: 'set-node-state', node: 'pve2', state: 'maintenance' }, comment('<b>first</b>'));
  await apply(comment('second'));

  const entries = page.getByRole('navigation', { name: 'Entries' }).getByRole('link');
  await expect(entries).toHaveCount(3);
  await entries.nth(1).click();
  await expect(page.getByRole('region', { name: 'Revision 2' })).toContainText('<b>first</b>');
  await checkAccessibility();

  await page.getByRole('button', { name: 'Undo…' }).click();
  await expect(page.getByRole('dialog')).toContainText(/vm:133: comment changed again.*See revision 3/);
  await page.getByRole('button', { name: 'Draft the undo' }).click();
  await expect(tray(page)).toContainText('pve2');
  await applyDraft(page);
  await expect(entries).toHaveCount(4);
  expect((await api.get(`/clusters/${name}/nodes/pve2`)).body.state).toBe('online');
});

test('an administrator issues and revokes a token, and invites a user', async ({
  page,
  api,
  checkAccessibility,
}) => {
  const name = uniqueName('deploy');
  const dialog = page.getByRole('dialog');
  const secret = async (pattern: RegExp) => {
    await expect(dialog).toContainText(pattern);
    return pattern.exec(await dialog.innerText())[0];
  };

  await page.goto('/tokens');
  await page.getByRole('button', { name: 'Issue a token' }).click();
  await dialog.getByLabel('Name').fill(name);
  await dialog.getByRole('button', { name: 'Issue' }).click();
  const client = api.withToken(await secret(/[\da-f-]{36}/));
  expect((await client.get('/clusters')).status).toBe(200);
  await dialog.getByRole('button', { name: 'Done' }).click();
  await page.getByRole('button', { name: `Revoke ${name}` }).click();
  await dialog.getByRole('button', { name: 'Revoke' }).click();
  await expect(dialog).toBeHidden();
  expect((await client.get('/clusters')).status).toBe(401);

  await page.goto('/users');
  await page.getByRole('button', { name: 'Add a user' }).click();
  await dialog.getByLabel('Name').fill(name);
  await dialog.getByRole('button', { name: 'Add' }).click();
  const link = await secret(/http\S+/);
  await dialog.getByRole('button', { name: 'Done' }).click();
  await page.getByLabel(`Role of ${name}`).selectOption('Operator');
  await expect(page.getByText(`${name} now has the role operator.`)).toBeVisible();
  await checkAccessibility();

  await page.context().clearCookies();
  await page.goto(link);
  await page.getByLabel('New password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Set the password' }).click();
  await page.getByRole('button', { name }).click();
  await expect(page.getByRole('menuitem', { name: 'Users' })).toBeHidden();
  await page.getByRole('menuitem', { name: 'Change password' }).click();
  await page.getByLabel('Current password').fill(PASSWORD);
  await page.getByLabel('New password').fill(`${PASSWORD} again`);
  await page.getByRole('button', { name: 'Change the password' }).click();
  await expect(page.getByText('Your password is changed.')).toBeVisible();
});
