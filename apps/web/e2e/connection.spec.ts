import { ApiError, proxmox9, StandIn, TOKEN } from '../../../libs/proxmox/test/stand-in';
import { card, chip, expect, nodeAction, openPage, test as base, tray, uniqueName } from './fixtures';

const test = base.extend<{ live: { name: string; nodes: StandIn[] } }>({
  live: async ({ api }, provide) => {
    const [name, state] = [uniqueName('live'), proxmox9()];
    const nodes = [await StandIn.start(state, 'pve1'), await StandIn.start(state, 'pve2')];
    await provide({ name, nodes });
    await api.delete(`/clusters/${name}/connection`);
    await Promise.all(nodes.map((node) => node.stop()));
  },
});

test('connects, previews, and applies once writing is on', async ({
  page,
  api,
  live: { name, nodes },
  checkAccessibility,
}) => {
  const { state, identity } = nodes[0]!;
  const dialog = page.getByRole('dialog');
  state.movesAtOnce = false;

  await page.goto('/');
  await page.getByRole('button', { name: 'Connect to Proxmox VE' }).click();
  await dialog.getByLabel('Name', { exact: true }).fill(name);
  await dialog.getByLabel('Node addresses').fill(nodes.map(({ address }) => address).join(', '));
  await dialog.getByLabel('Token ID').fill(TOKEN.id);
  await dialog.getByLabel('Token secret').fill(TOKEN.secret);
  await dialog.getByRole('button', { name: 'Check certificates' }).click();
  await expect(dialog).toContainText(identity.fingerprint);
  await expect(dialog.getByRole('button', { name: 'Connect' })).toBeDisabled();
  expect(nodes.flatMap(({ received }) => received)).toEqual([]);
  for (const checkbox of await dialog.getByRole('checkbox').all()) await checkbox.check();
  await checkAccessibility();
  await dialog.getByRole('button', { name: 'Connect' }).click();
  await expect(page.getByRole('banner')).toContainText('Live ·');

  await chip(page, 'pve1', 'vm:102').hover();
  await page.mouse.down();
  for (const node of ['pve2', 'pve3']) await card(page, node).getByRole('heading').hover({ force: true });
  await page.mouse.up();
  await expect(chip(page, 'pve3', 'vm:102')).toContainText('from pve1');
  await nodeAction(page, 'pve2', 'Simulate a failure');
  await tray(page).getByRole('button', { name: 'Review and apply' }).click();
  await expect(dialog).toContainText('The connection is read-only');
  await expect(dialog.getByRole('button', { name: 'Apply', exact: true })).toBeDisabled();
  await dialog.getByRole('tab', { name: 'Commands' }).click();
  await expect(dialog).toContainText('ha-manager crm-command migrate vm:102 pve3');
  await dialog.getByRole('button', { name: 'Back' }).click();

  await openPage(page, 'Settings');
  await page.getByRole('switch', { name: 'Let operators apply drafts' }).click();
  await expect.poll(async () => (await api.get(`/clusters/${name}/connection`)).body.writable).toBe(true);
  await openPage(page, 'Board');
  await tray(page).getByRole('button', { name: 'Review and apply' }).click();
  await dialog.getByRole('button', { name: 'Apply', exact: true }).click();
  await expect(page.getByText('Following the manager: 0 of 1 resource')).toBeVisible();
  expect(nodes[0]!.writes).toEqual([
    { line: 'POST /cluster/ha/resources/vm:102/migrate', params: { node: 'pve3' } },
  ]);

  state.finishMoves();
  await expect(page.getByText('The prediction held')).toBeVisible();
  await expect(chip(page, 'pve3', 'vm:102')).toBeVisible();
});

test('shows a failover, stale data and a write that stopped midway, and makes a copy', async ({
  page,
  api,
  live: { name, nodes },
  expectedStatuses,
  checkAccessibility,
}) => {
  const node = nodes[1]!;
  const dialog = page.getByRole('dialog');
  const sync = () => page.getByRole('button', { name: 'Sync now' }).click();
  expectedStatuses.push(502);
  await api.post('/connections', { name, ...node.endpoint, writable: true });
  await page.goto(`/clusters/${name}`);

  node.state.nodes.get('pve1')!.online = false;
  node.state.place('vm:100', 'pve3');
  node.state.place('vm:102', 'pve3');
  await sync();
  await expect(page.getByText('The prediction missed: 1 of 2 resources')).toBeVisible();
  await page.getByRole('button', { name: 'Details' }).click();
  await expect(dialog.getByRole('row', { name: /vm:102/ })).toContainText(/pve1\s*pve2\s*pve3\s*Differs/);
  await page.keyboard.press('Escape');

  node.intercept = ({ line }) => {
    if (line.endsWith('migrate'))
      throw new ApiError(500, "cfs-lock 'domain-ha' error: got lock request timeout");
  };
  const changes = [
    { op: 'set-resource', resource: 'ct:200', settings: { maxRestart: 5 } },
    { op: 'move-resource', resource: 'vm:102', node: 'pve2' },
  ];
  await api.post(`/clusters/${name}/changes`, { changes });
  node.state.quorate = false;
  await sync();
  await expect(page.getByText(/has no quorum/)).toBeVisible();
  await expect(page.getByRole('banner')).toContainText('Stale ·');
  node.state.quorate = true;

  await page.getByRole('button', { name: 'Review', exact: true }).click();
  await expect(dialog.getByRole('listitem')).toHaveText([
    'Change resource ct:200 (max_restart=5) Applied',
    'Move vm:102 to pve2 Not applied',
  ]);
  await checkAccessibility();
  await dialog.getByRole('button', { name: 'Draft the way back' }).click();
  await tray(page).getByRole('button', { name: 'Review and apply' }).click();
  await dialog.getByRole('button', { name: 'Apply', exact: true }).click();
  await expect(page.getByText('A write stopped midway')).toBeHidden();
  expect(node.state.resources.get('ct:200')).toEqual({});

  await openPage(page, 'Settings');
  await page.getByRole('region', { name: 'Predictions' }).getByText('pve1 failed').click();
  await checkAccessibility();
  await page.getByRole('button', { name: 'Make a copy' }).click();
  await dialog.getByRole('button', { name: 'Copy' }).click();
  await expect(page).toHaveURL(new RegExp(`/clusters/${name}-copy$`));
  await expect(page.getByRole('button', { name: 'Sync now' })).toBeHidden();
});

test('says how old the hardware is and what could not be read, and ages while Berth is silent', async ({
  page,
  api,
  live: { name, nodes },
  checkAccessibility,
}) => {
  const node = nodes[0]!;
  node.state.permissions['/storage/nas'] = {};
  await api.post('/connections', { name, ...node.endpoint });
  await page.clock.install();
  await page.goto(`/clusters/${name}/settings`);
  const section = page.getByRole('region', { name: 'Hardware' });
  await expect(section).toContainText(
    /Storage\s*Not read whole\s*The token lacks Datastore.Audit on \/storage\/nas/,
  );

  node.state.nodes.get('pve3')!.online = false;
  await page.getByRole('button', { name: 'Sync now' }).click();
  await expect(section).toContainText(/Guest configurations\s*Read .*pve3 is offline/);
  await checkAccessibility();

  await page.route('**/connection', () => {});
  await page.clock.fastForward('02:00');
  await expect(page.getByRole('banner')).toContainText('Stale · 2 min ago');
});
