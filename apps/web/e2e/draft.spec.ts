import { applyDraft, card, chip, expect, nodeAction, test, tray } from './fixtures';

test('a draft of several steps survives a reload and travels as a link', async ({
  page,
  context,
  openCluster,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await openCluster();
  await nodeAction(page, 'pve1', 'Start maintenance');
  await nodeAction(page, 'pve1', 'End maintenance');
  await page.reload();
  await expect(tray(page)).toContainText('It returns to pve1 after maintenance.');
  await tray(page)
    .getByRole('button', { name: /^Step 1/ })
    .click();
  await expect(chip(page, 'pve1', 'vm:110')).toContainText('Cannot leave');

  await tray(page).getByRole('button', { name: 'Copy a link' }).click();
  await expect(page.getByText('Copied a link')).toBeVisible();
  const other = await context.newPage();
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(tray(other)).toContainText('pve1 comes back');
  await other.close();

  await tray(page).getByRole('button', { name: 'Discard' }).click();
  await expect(tray(page)).toContainText('Try anything here');
  await tray(page).getByRole('button', { name: 'Undo' }).click();
  await expect(tray(page)).toContainText('pve1 goes into maintenance');
});

test('Apply saves the edits alone, after what somebody else wrote meanwhile', async ({
  page,
  api,
  openCluster,
  checkAccessibility,
}) => {
  const name = await openCluster();
  await nodeAction(page, 'pve1', 'Simulate a failure');
  await nodeAction(page, 'pve5', 'Start maintenance');
  await tray(page).getByRole('button', { name: 'Review and apply' }).click();

  const review = page.getByRole('dialog', { name: 'Apply 1 change' });
  await expect(review).toContainText('1 simulated event is left out');
  await expect(review.getByRole('list', { name: 'Moves' })).toContainText('search');
  await expect(review).not.toContainText('pve1 is offline');

  await api.post(`/clusters/${name}/changes`, {
    changes: [{ op: 'move-resource', resource: 'vm:117', node: 'pve3' }],
  });
  await expect(review).toContainText('The cluster has changed');
  await expect(review.getByRole('list', { name: 'Moves' })).not.toContainText('search');
  await checkAccessibility();
  await review.getByRole('button', { name: 'Back' }).click();

  await applyDraft(page);
  const { nodes } = (await api.get(`/clusters/${name}/state`)).body.cluster;
  expect(nodes.map(({ state }) => state)).toEqual(['online', 'online', 'online', 'online', 'maintenance']);
  await expect(card(page, 'pve5')).toContainText('Maintenance');
});

test('a draft that no longer fits the cluster says why, and is kept', async ({
  page,
  api,
  openCluster,
  expectedStatuses,
}) => {
  const name = await openCluster(undefined, 'resources?edit=resource:vm:112');
  await page.getByRole('form').getByText('Stopped', { exact: true }).click();
  await page.getByRole('button', { name: 'Add to draft' }).click();
  await expect(tray(page)).toContainText('web-1 stops.');

  expectedStatuses.push(422);
  await api.delete(`/clusters/${name}/resources/vm:112`);
  await expect(tray(page).getByRole('alert')).toContainText('The cluster has no resource "vm:112".');
  await expect(tray(page)).toContainText('Edit vm:112: state stopped');
});

test('a viewer on a tablet can try things out, and is offered no write', async ({
  page,
  openCluster,
  signInAs,
}) => {
  await page.setViewportSize({ width: 820, height: 1180 });
  await signInAs('viewer');
  await openCluster();
  await expect(page.getByRole('button', { name: 'Add', exact: true })).toBeHidden();
  await nodeAction(page, 'pve2', 'Start maintenance');
  await tray(page).getByRole('button', { name: 'Review' }).click();
  await expect(page.getByRole('dialog')).toContainText('A viewer cannot apply a draft.');
  await expect(page.getByRole('button', { name: 'Apply' })).toBeHidden();
});
