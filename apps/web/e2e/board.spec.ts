import { applyDraft, card, chip, expect, nodeAction, test, tray } from './fixtures';

test('a failure shows its moves and loads at once, and each move explains itself', async ({
  page,
  openCluster,
  checkAccessibility,
}) => {
  await openCluster();
  await nodeAction(page, 'pve1', 'Simulate a failure');

  await expect(chip(page, 'pve1', 'vm:133')).toContainText('to pve2');
  await expect(chip(page, 'pve2', 'vm:133')).toContainText('from pve1');
  await expect(chip(page, 'pve1', 'vm:110')).toContainText('Stranded');
  await expect(card(page, 'pve2')).toContainText(/Memory\d+% → \d+%/);
  await expect(tray(page)).toContainText('k8s-worker-1');
  await expect(tray(page).getByRole('button', { name: 'Nothing to save' })).toBeDisabled();
  await page.getByRole('button', { name: 'Use the dark theme' }).click();
  await page.getByRole('button', { name: 'Actions for pve2' }).click();
  await checkAccessibility();
  await page.keyboard.press('Escape');

  await tray(page).getByRole('link', { name: 'db-primary', exact: true }).click();
  const why = page.getByRole('dialog', { name: 'Where can db-primary run?' });
  await expect(why.getByRole('row', { name: /^pve2/ })).toContainText(
    'databases-apart keeps it apart from vm:111',
  );
  await expect(why.getByRole('row', { name: /^pve3/ })).toContainText('allows it only on pve1 and pve2');
});

test('dragging marks blocked nodes and partners, and previews before the drop', async ({
  page,
  openCluster,
  api,
}) => {
  const name = await openCluster();
  const pickUp = async (node, resource) => {
    await chip(page, node, resource).hover();
    await page.mouse.down();
  };
  const carryTo = (node) => card(page, node).getByRole('heading').hover({ force: true });

  await pickUp('pve1', 'vm:110');
  await carryTo('pve2');
  await expect(card(page, 'pve2')).toContainText('databases-apart keeps it apart from vm:111');
  await page.keyboard.press('Escape');
  await page.mouse.up();

  await pickUp('pve3', 'vm:115');
  await carryTo('pve2');
  await expect(tray(page)).toContainText('Not added yet');
  await expect(chip(page, 'pve2', 'ct:116')).toContainText('restarts');
  await expect(chip(page, 'pve2', 'ct:116').getByLabel('comes along')).toBeVisible();
  await page.mouse.up();

  await applyDraft(page);
  const { placement } = (await api.get(`/clusters/${name}/state`)).body;
  expect([placement['vm:115'].nodes, placement['ct:116'].nodes]).toEqual([['pve2'], ['pve2']]);
});

test('search, the table of reasons and a move all work by keyboard', async ({
  page,
  openCluster,
  checkAccessibility,
}) => {
  await openCluster();
  await page.keyboard.press('/');
  await page.getByRole('combobox', { name: 'Search' }).press('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();

  await page.keyboard.press('/');
  await page.getByRole('combobox', { name: 'Search' }).pressSequentially('replica');
  await expect(page.getByRole('option').first()).toContainText('db-replica');
  await checkAccessibility();
  await page.keyboard.press('Enter');

  await page
    .getByRole('dialog', { name: 'Why is db-replica on pve2?' })
    .getByRole('button', { name: 'Move…' })
    .press('Enter');
  const dialog = page.getByRole('dialog', { name: 'Move db-replica' });
  await expect(dialog.getByRole('radio', { name: 'pve4' })).toHaveAccessibleDescription(/allows it only on/);
  await expect(dialog.getByRole('radio', { name: 'pve4' })).toBeDisabled();
  await checkAccessibility();
  await dialog.getByRole('radio', { name: 'pve3' }).press('Space');
  await page.keyboard.press('Enter');
  await expect(chip(page, 'pve3', 'vm:111')).toContainText('from pve2');
});

test('long node names keep the end by which they differ', async ({ page, api, openCluster }) => {
  const name = await openCluster({ manager: 'proxmox' });
  const nodes = ['01', '02', '03'].map((number) => `frankfurt-production-hypervisor-rack-seven-${number}`);
  await api.post(`/clusters/${name}/changes`, {
    changes: nodes.map((node) => ({ op: 'add-node', node: { name: node } })),
  });
  for (const node of nodes) {
    const heading = page.locator(`[data-node="${node}"]`).getByRole('heading');
    await expect(heading.getByText(node.slice(-6), { exact: true })).toBeInViewport({ ratio: 0.99 });
    const start = heading.getByText(node.slice(0, -6), { exact: true });
    expect(await start.evaluate((part) => part.scrollWidth > part.clientWidth)).toBe(true);
  }
});
