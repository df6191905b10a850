import { packagePath } from '../../api/src/package-path';
import { chip, expect, nodeAction, test } from './fixtures';

test.use({ viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.5 });

test('the README’s picture: a previewed failure in the example cluster', async ({ page, api }) => {
  await api.post('/clusters', { name: 'production', example: 'proxmox-9-rules' });
  await page.goto('/clusters/production');
  await nodeAction(page, 'pve1', 'Simulate a failure');
  await expect(chip(page, 'pve1', 'vm:110')).toContainText('Stranded');
  await expect(page.locator('.mantine-Loader-root')).toHaveCount(0);
  await page.getByRole('heading', { name: 'Board' }).click();
  await page.screenshot({ path: packagePath('docs/images/board.png'), animations: 'disabled' });
});
