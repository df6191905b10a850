import { startBerth } from '../../api/test/support/server';
import { card, chip, expect, nodeAction, PASSWORD, test, tray } from './fixtures';

test.use({ storageState: { cookies: [], origins: [] } });

test('a new user goes from the set-up link to a previewed failover', async ({
  page,
  checkAccessibility,
  expectedStatuses,
}) => {
  const berth = await startBerth();
  try {
    await page.goto(berth.url);
    await expect(page.getByText('Open the set-up link')).toBeVisible();

    await page.goto(/http\S+\/setup#\S+/.exec(berth.output.stdout)![0]);
    await page.getByLabel('Password', { exact: true }).fill(PASSWORD);
    await checkAccessibility();
    await page.getByRole('button', { name: 'Create the administrator' }).click();

    await expect(page.getByRole('heading', { name: 'Add your first cluster' })).toBeVisible();
    await page.getByRole('button', { name: 'Proxmox VE 9 with rules' }).click();
    await nodeAction(page, 'pve1', 'Simulate a failure');
    await expect(card(page, 'pve1').getByText('Failed')).toBeVisible();
    await expect(chip(page, 'pve1', 'vm:110')).toContainText('Stranded');
    await expect(tray(page).getByRole('list', { name: 'Moves' })).toContainText('pve1 is offline.');

    await page.getByRole('button', { name: 'admin', exact: true }).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await expect(page.getByRole('heading', { name: 'Sign in to Berth' })).toBeVisible();

    // A link still leads where it points after signing in.
    await page.goto(`${berth.url}/clusters/proxmox-9-rules/rules`);
    expectedStatuses.push(401);
    await page.getByLabel('User name').fill('admin');
    await page.getByLabel('Password').fill('not the password');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('alert')).toBeVisible();
    await checkAccessibility();
    await page.getByLabel('Password').fill(PASSWORD);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('table', { name: 'Rules' })).toBeVisible();
    await page.getByRole('button', { name: 'admin', exact: true }).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await expect(page.getByRole('heading', { name: 'Sign in to Berth' })).toBeVisible();
  } finally {
    await berth.stop();
  }
});
