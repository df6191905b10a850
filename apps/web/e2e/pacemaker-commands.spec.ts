import { expect, test, tray } from './fixtures';

test('a draft comes as commands for pcs or for crm, and the choice is remembered', async ({
  page,
  openCluster,
}) => {
  await openCluster({ example: 'pacemaker-database' });
  await page.getByRole('button', { name: 'Actions for db3' }).click();
  await page
    .getByRole('menuitem', { name: /standby|maintenance/i })
    .first()
    .click();
  const dialog = page.getByRole('dialog');
  const review = async () => {
    await tray(page).getByRole('button', { name: 'Review and apply' }).click();
    await dialog.getByRole('tab', { name: /commands/i }).click();
  };

  await review();
  await expect(dialog.getByText('pcs -f draft.xml node standby db3 &&')).toBeVisible();
  await dialog.getByText('crm', { exact: true }).click();
  await expect(dialog.getByText('crm node attribute db3 set standby on &&')).toBeVisible();

  await page.reload();
  await review();
  await expect(dialog.getByText('crm node attribute db3 set standby on &&')).toBeVisible();
});
