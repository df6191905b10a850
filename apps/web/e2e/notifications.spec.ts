import { startReceiver } from '../../api/test/notification-support';
import { expect, test, uniqueName } from './fixtures';

test('sets up a webhook, tests it, narrows it to a cluster and deletes it', async ({
  page,
  api,
  checkAccessibility,
}) => {
  const receiver = await startReceiver();
  const cluster = uniqueName('watched');
  await api.post('/clusters', { name: cluster, example: 'proxmox-9-rules' });
  const [dialog, card] = [page.getByRole('dialog'), page.getByRole('region', { name: 'On call' })];

  await page.goto('/notifications');
  await page.getByRole('button', { name: 'Add a notification' }).click();
  await dialog.getByLabel('Name').fill('On call');
  await dialog.getByLabel('Send by').selectOption('Mail');
  await dialog.getByLabel('Encryption').selectOption('TLS');
  await expect(dialog.getByLabel('Port')).toHaveValue('465');
  await checkAccessibility();
  await dialog.getByLabel('Send by').selectOption({ index: 0 });
  await dialog.getByLabel('Address').fill(` ${receiver.url} `);
  await dialog.getByRole('button', { name: 'Add', exact: true }).click();
  await expect(dialog).toContainText('whsec_');
  await dialog.getByRole('button', { name: 'Done' }).click();

  receiver.statuses.push(404);
  await card.getByRole('button', { name: 'Send a test' }).click();
  await expect(card).toContainText(/Not delivered\s*It answered 404/);
  await checkAccessibility();
  await card.getByRole('button', { name: 'Send a test' }).click();
  await expect(card.getByText('Delivered', { exact: true })).toBeVisible();
  expect(receiver.requests).toMatchObject([{ body: { event: 'test' } }, { body: { event: 'test' } }]);

  await card.getByRole('button', { name: 'Choose clusters' }).click();
  await dialog.getByRole('combobox', { name: 'Clusters' }).fill(cluster);
  await page.getByRole('option', { name: cluster }).click();
  await dialog.getByRole('heading').click();
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(card).toContainText(`for ${cluster}`);

  await card.getByRole('button', { name: 'Delete' }).click();
  await dialog.getByRole('button', { name: 'Delete' }).click();
  await expect(page.getByText('Nobody is told yet')).toBeVisible();
  await receiver.stop();
});

test("gives the lines for a node's timer, with a token that can only upload", async ({
  page,
  api,
  checkAccessibility,
}) => {
  const cluster = uniqueName('timed');
  await api.post('/clusters', { name: cluster, example: 'pacemaker-database' });
  const dialog = page.getByRole('dialog');
  await page.goto(`/clusters/${cluster}/settings`);
  await page.getByRole('button', { name: 'Set up a timer' }).click();
  await checkAccessibility();
  await dialog.getByRole('button', { name: 'Issue the token' }).click();
  await expect(dialog).toContainText(`/api/v1/clusters/${cluster}/files`);
  await checkAccessibility();
  expect((await api.get('/tokens')).body.items).toContainEqual(
    expect.objectContaining({ role: 'uploader', clusters: [cluster], expiresAt: null }),
  );
});
