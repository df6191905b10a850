import { expect, nodeAction, openPage, PASSWORD, test, tray } from './fixtures';

test('the page says when Berth is out of reach, and a failed preview can be tried again', async ({
  page,
  openCluster,
  expectedStatuses,
}) => {
  await openCluster();
  expectedStatuses.push(502);
  await page.route('**/api/**', (route) => route.fulfill({ status: 502, body: 'Bad Gateway' }));
  await nodeAction(page, 'pve1', 'Simulate a failure');
  await expect(page.getByRole('banner')).toContainText('Reconnecting');
  await expect(tray(page).getByRole('button', { name: 'Try again' })).toBeVisible();

  await page.route('**/preview', (route) => route.continue());
  await tray(page).getByRole('button', { name: 'Try again' }).click();
  await expect(tray(page)).toContainText('pve1 is offline');
  await page.unrouteAll();
  await expect(page.getByRole('banner')).not.toContainText('Reconnecting');
});

test('a removed user’s tab shows the sign-in form, and the next user gets no draft', async ({
  page,
  api,
  openCluster,
  signInAs,
  expectedStatuses,
}) => {
  const user = await signInAs('operator');
  const name = await openCluster();
  await nodeAction(page, 'pve1', 'Start maintenance');
  await expect(tray(page)).toContainText('pve1 goes into maintenance');

  expectedStatuses.push(401);
  await api.delete(`/users/${user}`);
  await api.post(`/clusters/${name}/changes`, {
    changes: [{ op: 'set-node', node: 'pve1', settings: { cpus: 99 } }],
  });
  await page.getByLabel('User name').fill('admin');
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(tray(page)).toContainText('Try anything here');
});

test('on a phone nothing is off screen, and search finds guests outside HA and rules by a guest’s name', async ({
  page,
  api,
  openCluster,
}) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const name = await openCluster();
  const overflow = () =>
    page.evaluate(() => {
      const boxes = document.querySelectorAll('html, main, [role=dialog]');
      return Math.max(...Array.from(boxes, ({ scrollWidth, clientWidth }) => scrollWidth - clientWidth));
    });
  for (const tab of await page.getByRole('navigation', { name: 'Pages' }).getByRole('link').allInnerTexts()) {
    await openPage(page, tab);
    await expect(page.getByRole('heading', { level: 1 })).toBeAttached();
    await expect(page.getByRole('main').locator('output', { hasText: '…' })).toHaveCount(0);
    expect.soft(await overflow(), tab).toBe(0);
  }
  await page.getByRole('button', { name: 'admin' }).click();
  await expect(page.getByRole('menu')).toBeInViewport({ ratio: 1 });
  await page.keyboard.press('Escape');

  const [guest] = (await api.get(`/clusters/${name}/state`)).body.cluster.guests;
  const search = page.getByRole('combobox', { name: 'Search' });
  await page.getByRole('button', { name: 'Search' }).click();
  await search.fill(guest.name);
  await expect(page.getByRole('dialog').getByRole('option').first()).toContainText('outside HA');
  await search.fill('db-replica');
  await expect(page.getByRole('option', { name: 'databases-apart' })).toBeVisible();
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog').getByRole('row', { name: /^pve2/ })).toBeVisible();
  expect(await overflow(), 'Why').toBe(0);
});
