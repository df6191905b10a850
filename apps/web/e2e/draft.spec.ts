import { applyDraft, card, chip, expect, nodeAction, openPage, test, tray } from './fixtures';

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
  await expect(tray(other).getByRole('button', { name: /^Step 1/, pressed: true })).toBeVisible();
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
  const apply = review.getByRole('button', { name: 'Apply', exact: true });
  const different = review.getByRole('list', { name: 'What is different' });
  await expect(different).toContainText('No longer: search moves pve5');
  await expect(apply).toBeDisabled();
  await checkAccessibility();
  await review.getByRole('button', { name: 'I have read this' }).click();
  await expect(apply).toBeEnabled();

  await api.post(`/clusters/${name}/changes`, {
    changes: [{ op: 'move-resource', resource: 'vm:117', node: 'pve5' }],
  });
  await expect(different).toContainText('New: search moves pve5');
  await expect(apply).toBeDisabled();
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

test('somebody else’s edits of a rule hold, and a field that both changed is asked about', async ({
  page,
  api,
  openCluster,
  checkAccessibility,
}) => {
  await page.setViewportSize({ width: 1600, height: 800 });
  const name = await openCluster(undefined, 'rules?edit=rule:mail-home');
  const rule = async () => (await api.get(`/clusters/${name}/rules/mail-home`)).body;
  const theyEdit = async (fields) => {
    const { type, id, nodes, resources, strict } = await rule();
    const changes = [{ op: 'put-rule', rule: { type, id, nodes, resources, strict, ...fields } }];
    expect((await api.post(`/clusters/${name}/changes`, { changes })).status).toBe(200);
  };
  await page.getByLabel('Comment').fill('mine');
  await theyEdit({ strict: true, resources: ['vm:133', 'vm:132'] });
  await expect(page.getByRole('row', { name: /mail-home/ })).toContainText('nowhere else');
  await page.getByRole('button', { name: 'Add to draft' }).click();

  await theyEdit({ comment: 'theirs' });
  await expect(tray(page).getByRole('alert')).toContainText('comment: you set mine, they set theirs');
  await tray(page).getByRole('button', { name: 'Review and apply' }).click();
  await expect(page.getByRole('button', { name: 'Apply', exact: true })).toBeDisabled();
  await checkAccessibility();
  await page.getByRole('button', { name: 'Keep mine' }).click();
  await page.getByRole('button', { name: 'Apply', exact: true }).click();
  await expect(page.getByText('Applied 1 change')).toBeVisible();
  expect(await rule()).toMatchObject({ comment: 'mine', strict: true, resources: ['vm:133', 'vm:132'] });
});

test('a slow write keeps later edits, and its refusal or lost answer is found out', async ({
  page,
  api,
  openCluster,
  expectedStatuses,
}) => {
  const name = await openCluster();
  const states = async () =>
    (await api.get(`/clusters/${name}/state`)).body.cluster.nodes.map(({ state }) => state);
  const applyAndGoBack = async () => {
    const held = new Promise((resolve) => void page.route('**/changes', resolve, { times: 1 }));
    await tray(page).getByRole('button', { name: 'Review and apply' }).click();
    await page.getByRole('button', { name: 'Apply', exact: true }).click();
    await page.getByRole('button', { name: 'Back', exact: true }).click();
    return held;
  };
  expectedStatuses.push(409, 504);

  await nodeAction(page, 'pve5', 'Start maintenance');
  const slow = await applyAndGoBack();
  await nodeAction(page, 'pve5', 'End maintenance');
  await slow.continue();
  await expect(page.getByText('Applied 1 change')).toBeVisible();
  await expect(tray(page).getByRole('list', { name: 'Changes' })).toHaveText('pve5 comes back');

  const overtaken = await applyAndGoBack();
  await api.post(`/clusters/${name}/changes`, { changes: [] });
  await api.post(`/clusters/${name}/changes`, {
    changes: [{ op: 'set-resource', resource: 'vm:133', settings: { comment: 'x' } }],
  });
  await overtaken.continue();
  await expect(tray(page).getByRole('alert')).toContainText('Not applied');
  expect(await states()).toContain('maintenance');

  const lost = await applyAndGoBack();
  await lost.fulfill({ status: 504, body: 'Gateway Timeout' });
  await expect(tray(page)).toContainText('not stored so far');
  await api.post(`/clusters/${name}/changes`, lost.request().postDataJSON());
  await expect(tray(page)).toContainText('Try anything here');
  expect(await states()).not.toContain('maintenance');
});

test('moves that are offered work, whatever came before them', async ({ page, api, openCluster }) => {
  const name = await openCluster(undefined, 'resources?q=db-');
  for (const [id, node] of [
    ['vm:111', 'pve3'],
    ['vm:110', 'pve2'],
  ]) {
    await page.getByRole('button', { name: `Move ${id}` }).click();
    await page.getByRole('radio', { name: node }).check();
    await page.getByRole('button', { name: 'Add to draft' }).click();
  }
  await page.getByRole('checkbox', { name: 'Select vm:110' }).check();
  await page.getByRole('button', { name: 'State' }).first().click();
  await page.getByRole('menuitem', { name: 'Stopped' }).click();
  await applyDraft(page);
  expect((await api.get(`/clusters/${name}/state`)).body.placement).toMatchObject({
    'vm:110': { nodes: ['pve2'], state: 'stopped' },
    'vm:111': { nodes: ['pve3'] },
  });
});

test('a link asks for the password that it leaves out', async ({
  page,
  api,
  context,
  openCluster,
  expectedStatuses,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const name = await openCluster({ example: 'pacemaker-database' }, '?edit=resource:fence');
  await page.getByLabel('Parameters: value 1').fill('sender');
  await page.getByRole('button', { name: 'Add to draft' }).click();
  await tray(page).getByRole('button', { name: 'Copy a link' }).click();
  await expect(page.getByText('Copied a link')).toBeVisible();

  expectedStatuses.push(422);
  await page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await tray(page).locator('input[type=password]').fill('typed-again');
  await tray(page).getByRole('button', { name: 'Fill in' }).click();
  await applyDraft(page);
  const { files } = (await api.post(`/clusters/${name}/export`, {})).body;
  expect(files['cib.xml']).toContain('"typed-again"');
});

test('the tray says where a guest cannot start, and what disarming does', async ({ page, openCluster }) => {
  await openCluster({ example: 'proxmox-9-hardware' });
  await nodeAction(page, 'pve1', 'Simulate a failure');
  await expect(tray(page).getByRole('list', { name: 'Moves', exact: true })).toContainText(
    /It cannot start there\. Its disk is on tank of pve1\. Add a .*replication job/,
  );
  await expect(tray(page).getByRole('list', { name: 'Moves that fail' })).toContainText('database');

  await openPage(page, 'Settings');
  await page.getByText('Disarmed: freeze').click();
  await expect(tray(page)).toContainText('HA is disarmed');
  await expect(tray(page)).toContainText('Nothing moves.');
});
