import { expect, test, uniqueName } from './fixtures';

test('the list puts the worst cluster first, and filters by label and name', async ({ page, api }) => {
  const label = uniqueName('site');
  const [empty, sound, stranding] = ['a', 'b', 'c'].map((letter) => `${letter}-${label}`);
  await api.post('/clusters', { name: empty, manager: 'proxmox' });
  await api.post('/clusters', { name: sound, example: 'pacemaker-database' });
  await api.post('/clusters', { name: stranding, example: 'proxmox-9-rules' });
  await api.put(`/clusters/${sound}/labels`, { labels: [label] });
  await page.goto(`/clusters/${stranding}/settings`);
  await page.getByRole('button', { name: 'Edit the labels' }).click();
  await page.getByRole('dialog').getByRole('combobox').fill(label);
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('region', { name: 'Labels' })).toContainText(label);

  await page.goto(`/?q=${label}`);
  const rows = page.getByRole('list', { name: 'Clusters' }).getByRole('listitem');
  await expect(rows.getByRole('link')).toHaveText([stranding, sound, empty]);
  await expect(rows.first()).toContainText(/updated .*% headroom.*not survived/);
  await page.getByLabel('Filter by label').selectOption(label);
  await expect(rows.getByRole('link')).toHaveText([stranding, sound]);
});
