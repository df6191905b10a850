import { applyDraft, expect, nodeAction, openPage, test, tray } from './fixtures';

test('a draft gives a ticket that prints whole, and its comment is found in history', async ({
  page,
  openCluster,
  checkAccessibility,
}) => {
  await openCluster();
  await nodeAction(page, 'pve3', 'Start maintenance');
  await nodeAction(page, 'pve3', 'End maintenance');
  await nodeAction(page, 'pve5', 'Start maintenance');
  await tray(page).getByRole('button', { name: 'Open the change ticket' }).click();
  await page.getByLabel('Comment for the history').fill('CHG-1042 <b>firmware</b>');

  const section = (name) => page.getByRole('region', { name });
  await expect(section('What happens')).toContainText(/file-server.*pve3 → /);
  await expect(section('Load').getByRole('row', { name: /^pve5/ })).toContainText('→');
  await expect(section('If another node fails')).toContainText(/After step 1.*pve1.*Afterwards.*pve1/);
  await expect(section('Commands')).toContainText('node-maintenance enable pve3');
  await expect(section('The way back')).toContainText('maintenance → online');
  await checkAccessibility();

  await page.emulateMedia({ media: 'print', colorScheme: 'dark' });
  await expect(tray(page)).toBeHidden();
  await expect(page.getByText('CHG-1042 <b>firmware</b>')).toBeVisible();
  expect(await page.getByRole('main').evaluate((main) => main.scrollHeight - main.clientHeight)).toBe(0);
  await page.emulateMedia({ media: 'screen', colorScheme: 'light' });

  await applyDraft(page);
  await openPage(page, 'History');
  await page.getByRole('searchbox').fill('chg-1042');
  await expect(page.getByRole('navigation', { name: 'Entries' }).getByRole('link')).toHaveText([/CHG-1042/]);
});
