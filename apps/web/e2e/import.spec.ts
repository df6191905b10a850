import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { applyDraft, chip, expect, openPage, test, uniqueName } from './fixtures';

const STATUS = `quorum OK
lrm pve1 (active, Mon Jan  4 10:00:00 2027)
lrm pve2 (active, Mon Jan  4 10:00:00 2027)
lrm pve3 (idle, Mon Jan  4 10:00:00 2027)
service vm:100 (pve1, started)
service vm:101 (pve2, started)
`;
const RULES = 'node-affinity: home\n\tresources vm:100\n\tnodes pve1\n\tcolour blue\n';

test('files are dropped and pasted, and importing again shows the difference first', async ({
  page,
  checkAccessibility,
  expectedStatuses,
}) => {
  const name = uniqueName('imported');
  const dialog = page.getByRole('dialog');
  const drop = async (fileName, text) => {
    const dataTransfer = await page.evaluateHandle(
      ([fileName, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], fileName));
        return transfer;
      },
      [fileName, text],
    );
    await page.getByTestId('drop-zone').dispatchEvent('drop', { dataTransfer });
    await expect(dialog.getByRole('button', { name: `Remove ${fileName}` })).toBeVisible();
  };

  await page.goto('/');
  await page.getByRole('button', { name: 'Import files' }).click();
  await expect(dialog).toContainText('berth-cluster.tar.gz');
  await dialog.getByLabel('Name').fill(name);
  await dialog.getByLabel('Or paste').fill(STATUS);
  await drop('notes.json', '[{"type": ');
  expectedStatuses.push(422);
  await dialog.getByRole('button', { name: 'Import', exact: true }).click();
  await expect(dialog.getByRole('alert')).toContainText('notes.json');
  await checkAccessibility();

  await dialog.getByRole('button', { name: 'Remove notes.json' }).click();
  await drop('rules.cfg', RULES);
  await dialog.getByRole('button', { name: 'Import', exact: true }).click();
  await expect(dialog).toContainText('rules.cfg, line 4');
  await dialog.getByRole('button', { name: 'Open the board' }).click();
  await expect(chip(page, 'pve2', 'vm:101')).toBeVisible();

  await openPage(page, 'Settings');
  await page.getByRole('button', { name: 'Import again' }).click();
  await dialog.getByLabel('Or paste').fill(STATUS.replace('vm:101 (pve2', 'vm:101 (pve3'));
  await dialog.getByRole('button', { name: 'Show the difference' }).click();
  await expect(dialog).toContainText('Removed rule home');
  await expect(dialog).toContainText('pve2 → pve3');
  await checkAccessibility();
  await dialog.getByRole('button', { name: 'Replace the cluster' }).click();
  await openPage(page, 'Board');
  await expect(chip(page, 'pve3', 'vm:101')).toBeVisible();
});

test('nothing is stored or lost before the findings are read, and a double click imports once', async ({
  page,
}) => {
  const name = uniqueName('unsure');
  const dialog = page.getByRole('dialog');
  const stored = [];
  page.on('request', (request) => {
    if (request.method() === 'POST' && request.url().endsWith('/clusters')) stored.push(request);
  });
  await page.goto('/');
  await page.getByRole('button', { name: 'Import files' }).click();
  await dialog.getByLabel('Name').fill(name);
  await dialog.getByLabel('Or paste').fill(STATUS);
  await dialog.locator('input[type=file]').setInputFiles({
    name: 'rules.cfg.txt',
    mimeType: 'text/plain',
    buffer: Buffer.from(`\uFEFF${RULES}`, 'utf16le'),
  });
  await page.mouse.click(5, 5);
  await dialog.getByRole('button', { name: 'Import', exact: true }).dblclick();
  await expect(dialog).toContainText('byte-order mark');
  await dialog.getByRole('button', { name: 'Back' }).click();
  await expect(dialog.getByLabel('Or paste')).toHaveValue(STATUS);
  expect(stored).toHaveLength(0);

  await dialog.getByRole('button', { name: 'Import', exact: true }).click();
  await dialog.getByRole('button', { name: 'Import and open the board' }).dblclick();
  await expect(chip(page, 'pve2', 'vm:101')).toBeVisible();
  expect(stored).toHaveLength(1);
});

test('a folder adds hardware without sending its secrets, and a loss must be confirmed', async ({
  page,
  checkAccessibility,
}, testInfo) => {
  const dialog = page.getByRole('dialog');
  const folder = testInfo.outputPath('pve');
  for (const [path, text] of Object.entries({
    'storage.cfg': 'lvmthin: local-lvm\n',
    'nodes/pve1/qemu-server/100.conf': 'scsi0: local-lvm:vm-100-disk-0\n',
    'nodes/pve1/pve-ssl.key': 'SECRET',
    'priv/token.cfg': 'SECRET',
  })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  await page.goto('/');
  await page.getByRole('button', { name: 'Import files' }).click();
  await dialog.getByLabel('Name').fill(uniqueName('bare'));
  await dialog.getByLabel('Or paste').fill(STATUS);
  await dialog.getByRole('button', { name: 'Import', exact: true }).click();
  await dialog.getByRole('button', { name: 'Open the board' }).click();

  await openPage(page, 'Settings');
  await page.getByRole('button', { name: 'Import again' }).click();
  const chooser = page.waitForEvent('filechooser');
  await dialog.getByRole('button', { name: 'Choose a folder' }).click();
  await (await chooser).setFiles(folder);
  await dialog.getByRole('button', { name: 'Remove pve/' }).click();
  const { x, y } = await page.getByTestId('drop-zone').boundingBox();
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await browser.send('Input.dispatchDragEvent', { type, x: x + 9, y: y + 9, data });
  await expect(dialog).toContainText('pve/ (3 files)');
  const request = page.waitForRequest('**/files?*');
  await dialog.getByRole('button', { name: 'Show the difference' }).click();
  expect((await request).postData()).not.toContain(btoa('SECRET'));
  await expect(dialog).toContainText('Passed over pve/nodes/pve1/pve-ssl.key');
  await dialog.getByRole('button', { name: 'Add the hardware' }).click();
  await expect(dialog).toBeHidden();

  await page.getByRole('button', { name: 'Import again' }).click();
  await dialog.getByLabel('Or paste').fill(RULES);
  await dialog.getByRole('button', { name: 'Show the difference' }).click();
  await expect(dialog).toContainText('would lose 2 of 3 nodes and 2 of 2 resources');
  await expect(dialog.getByRole('button', { name: 'Replace the cluster' })).toBeDisabled();
  await checkAccessibility();
  await dialog.getByLabel('Replace it, though most of it is lost').check();
  await dialog.getByRole('button', { name: 'Replace the cluster' }).click();
  await expect(dialog).toBeHidden();
});

test('a cluster is built by hand from empty, and deleted', async ({ page, checkAccessibility }) => {
  const name = uniqueName('planned');
  const editor = page.getByRole('form');
  await page.goto('/');
  await page.getByRole('button', { name: 'Start empty' }).click();
  await page.getByLabel('Name').fill(name);
  await page.getByRole('button', { name: 'Create' }).click();

  await openPage(page, 'Resilience');
  await page.getByRole('button', { name: 'Add a node' }).click();
  await editor.getByLabel('Name').fill('alpha');
  await editor.getByLabel('Memory in GiB').fill('64');
  await editor.getByRole('button', { name: 'Add to draft' }).click();

  await expect(page.getByRole('button', { name: 'Add a resource' })).toBeVisible();

  await openPage(page, 'Board');
  await page.getByRole('button', { name: 'Add', exact: true }).click();
  await page.getByRole('menuitem', { name: 'New resource' }).click();
  await editor.getByRole('combobox', { name: 'Id' }).fill('vm:100');
  await editor.getByLabel('Memory in GiB').fill('16');
  await expect(page.getByRole('region', { name: 'alpha' })).toContainText('25%');
  await checkAccessibility();
  await editor.getByRole('button', { name: 'Add to draft' }).click();
  await applyDraft(page);

  await page.getByRole('link', { name: 'Berth' }).click();
  await expect(page.getByRole('listitem').filter({ hasText: name })).toContainText('1 node · 1 resource');
  await checkAccessibility();
  await page.getByRole('link', { name }).click();
  await openPage(page, 'Settings');
  await page.getByRole('button', { name: 'Delete…' }).click();
  await page.getByLabel(`Type ${name}`).fill(name);
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await expect(page.getByText(`Deleted ${name}.`)).toBeVisible();
  await expect(page.getByRole('link', { name })).toBeHidden();
});
