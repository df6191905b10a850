import { readFileSync } from 'node:fs';
import { exportFiles } from '@berth/formats';
import { diskOn, GiB, INFRASTRUCTURE, location, proxmoxCluster } from '@berth/testing';
import { applyDraft, chip, expect, nodeAction, openPage, test, tray } from './fixtures';

test('a red verdict turns green through a suggested fix', async ({
  page,
  openCluster,
  checkAccessibility,
}) => {
  await openCluster();
  await expect(
    page.getByRole('alert').filter({ hasText: 'A failure of pve1 strands vm:110.' }),
  ).toBeVisible();
  await page.getByRole('link', { name: 'See why, and fix it' }).click();

  const failure = page.getByRole('region', { name: 'If pve1 fails' });
  await expect(failure.getByRole('list', { name: 'Resources in trouble' })).toContainText('vm:111');
  await expect(failure.getByText(/^Then: (Survives any one node failure|Tight)/).first()).toBeVisible();
  await checkAccessibility();
  await failure.getByRole('button', { name: 'Add to draft' }).first().click();
  await expect(tray(page)).toContainText('More resilient.');

  await applyDraft(page);
  await openPage(page, 'Board');
  await expect(page.getByText('Every resource survives any one node failure')).toBeVisible();
});

test('one click rescues what a failure strands', async ({ page, openCluster }) => {
  await openCluster();
  await nodeAction(page, 'pve1', /fail/i);
  await tray(page).getByRole('button', { name: 'Rescue' }).click();
  await expect(chip(page, 'pve2', 'vm:110')).toBeVisible();
  await expect(tray(page).getByRole('list', { name: 'Resources in trouble' })).toBeHidden();

  await openPage(page, 'Resilience');
  await page.getByRole('button', { name: 'Take it out of the draft' }).click();
  await expect(page.getByRole('list', { name: 'Failures' })).toContainText('pve1');
});

test('maintenance says what stays, can be cancelled, and gives a runbook', async ({
  page,
  openCluster,
  checkAccessibility,
}) => {
  await openCluster(undefined, 'maintenance');
  await expect(page.getByText('vm:110 will find no other node without help.')).toBeVisible();
  await checkAccessibility();

  // The first request is never answered, as if it were long work.
  await page.route('**/rolling-update', () => {}, { times: 1 });
  await page.getByText('Rolling update').click();
  await Promise.all([
    page.waitForEvent('requestfailed'),
    page.getByRole('button', { name: 'Cancel' }).click(),
  ]);
  await page.getByRole('button', { name: 'Start again' }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Download the runbook' }).click();
  expect(readFileSync(await (await download).path(), 'utf8')).toContain('node-maintenance enable pve1');
});

test('a pool gives its standby, and a malformed quantity is named', async ({
  page,
  openCluster,
  expectedStatuses,
}) => {
  expectedStatuses.push(422);
  await openCluster(undefined, 'standby');
  await page.getByRole('button', { name: 'New pool' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name').fill('workers');
  await dialog.getByLabel('Standby').fill('30%');
  await dialog.getByLabel('Memory that a holder leaves free').fill('2GB');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog.getByRole('alert')).toContainText('Pool workers: "2GB" is not a memory quantity.');

  await dialog.getByLabel('Memory that a holder leaves free').fill('2Gi');
  await dialog.getByRole('button', { name: 'Save' }).click();
  const pool = page.getByRole('region', { name: 'workers' });
  await expect(pool).toContainText('30% of 10 is 3.');
  await expect(pool).toContainText('Further nodes do not help with a failure of pve1.');
});

test('a recipe writes rules, and the draft says that they cost resilience', async ({
  page,
  openCluster,
  checkAccessibility,
}) => {
  const on = { pve1: ['vm:100'], pve2: ['vm:101'], pve3: ['vm:102'] };
  const resources = Object.fromEntries(Object.values(on).map(([id]) => [id, { tags: ['web'] }]));
  await openCluster({ files: exportFiles(proxmoxCluster({ on, resources })).files }, 'rules');
  await page.getByRole('button', { name: 'Recipes' }).click();
  await page.getByRole('menuitem', { name: 'Fill a rule from a tag or pool' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Every resource with').click();
  await page.getByRole('option', { name: 'tag:web' }).click();
  await dialog.getByLabel('Name of the rule').fill('web-apart');
  await expect(dialog).toContainText('Put vm:100, vm:101 and vm:102 in web-apart.');
  await checkAccessibility();
  await dialog.getByRole('button', { name: 'Add to draft' }).click();
  await expect(tray(page)).toContainText('Less resilient');

  await openPage(page, 'Advice');
  await expect(page.getByRole('list', { name: 'Findings' })).toContainText(
    'web-apart blocks all maintenance',
  );
});

test('the warning level shows the level in use', async ({ page, openCluster }) => {
  await openCluster(undefined, 'resilience');
  const level = page.getByLabel('Warning level, in percent');
  await level.fill('70');
  await expect(page).toHaveURL(/warn=.*70/);
  await level.blur();
  await level.fill('700');
  await level.blur();
  await expect(level).toHaveValue('70');

  await openPage(page, 'Resilience');
  await expect(page).not.toHaveURL(/warn=/);
  await expect(level).toHaveValue('90');
});

test('a fix among pairs shows the verdict for pairs', async ({ page, openCluster }) => {
  const on = { pve1: ['vm:100'], pve2: [], pve3: [], pve4: [], pve5: [] };
  const rules = [location('home', ['vm:100'], { pve1: 0, pve2: 0 }, { strict: true })];
  await openCluster({ files: exportFiles(proxmoxCluster({ on, rules })).files }, 'resilience');
  await page.getByText('Two fail').click();
  await expect(page.getByText('Then: Survives any 2 node failures').first()).toBeVisible();
});

test('a cluster whose hardware is unknown is not checked, until its administrator vouches for it', async ({
  page,
  openCluster,
}) => {
  const on = { pve1: ['vm:100'], pve2: [], pve3: [] };
  await openCluster({
    files: exportFiles(proxmoxCluster({ on, options: { 'guests-run-anywhere': false } })).files,
  });
  await expect(page.getByText('Not checked: Berth was not told where vm:100 can run.')).toBeVisible();
  await page.getByRole('button', { name: 'State that all guests run anywhere' }).click();
  await applyDraft(page);
  await expect(page.getByText('Every resource survives any one node failure')).toBeVisible();
});

test('advice gives the strict rule for one guest', async ({ page, openCluster, checkAccessibility }) => {
  const hardware = { 'ct:107': diskOn('local-lvm'), 'ct:108': diskOn('local-lvm') };
  const on = { pve1: ['ct:107', 'ct:108'], pve2: [], pve3: [] };
  const { files } = exportFiles(proxmoxCluster({ on, hardware, infrastructure: INFRASTRUCTURE }));
  await openCluster({ files }, 'advice');
  await page.getByRole('button', { name: 'Only this guest: ct:107' }).click();
  const findings = page.getByRole('list', { name: 'Findings' });
  await expect(findings).toContainText('ct:107 can run on one node only');
  await expect(findings).toContainText('The manager could send ct:108 where it cannot start');
  await checkAccessibility();
});

test("saving a pool keeps another user's edit, and shows one of the same field", async ({
  page,
  openCluster,
}) => {
  await openCluster(undefined, 'standby');
  await page.getByRole('button', { name: 'New pool' }).click();
  await page.getByRole('dialog').getByLabel('Name').fill('workers');
  await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();

  const edit = async (tab) => {
    await tab.getByRole('region', { name: 'workers' }).getByRole('button', { name: 'Edit' }).click();
    return tab.getByRole('dialog');
  };
  const mine = await edit(page);
  const other = await page.context().newPage();
  await other.goto(page.url());
  const theirs = await edit(other);
  await theirs.getByLabel('Most per zone').fill('20');
  await theirs.getByLabel('Standby').fill('1');
  await theirs.getByRole('button', { name: 'Save' }).click();
  await expect(theirs).toBeHidden();

  await mine.getByLabel('Standby').fill('50%');
  await mine.getByRole('button', { name: 'Save' }).click();
  await expect(mine.getByRole('list', { name: 'Changed by both' })).toContainText('they set 1');
  await mine.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('region', { name: 'workers' })).toContainText('50% of 20 is 10');
});

test('an accepted risk stays visible, and lets the verdict pass', async ({
  page,
  openCluster,
  checkAccessibility,
}) => {
  await openCluster(undefined, 'resilience');
  await page.getByRole('button', { name: 'Accept the risk to db-primary' }).click();
  await page.getByRole('dialog').getByLabel('Reason').fill('The replica takes over.');
  await checkAccessibility();
  await page.getByRole('dialog').getByRole('button', { name: 'Add to draft' }).click();
  await applyDraft(page);
  await expect(page.getByText('Every other resource survives any one node failure')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Accepted risks' })).toContainText('The replica takes over.');

  await page.getByRole('button', { name: 'Withdraw: vm:110' }).click();
  await expect(page.getByText('A failure of pve1 strands vm:110').first()).toBeVisible();
});

test('the Resilience page says how many nodes to add, with no set-up', async ({ page, openCluster }) => {
  const on = { pve1: ['vm:100', 'vm:101'], pve2: ['vm:102', 'vm:103'], pve3: ['vm:104', 'vm:105'] };
  const resources = Object.fromEntries(
    Object.values(on)
      .flat()
      .map((id) => [id, { memory: 15 * GiB }]),
  );
  await openCluster({ files: exportFiles(proxmoxCluster({ on, resources })).files }, 'resilience');
  const question = page.getByRole('region', { name: 'Do I need another node?' });
  await expect(question).toContainText('No further node is needed.');
  await question.getByLabel('The load grows by').fill('50');
  await expect(question).toContainText('Add 1 node.');
  await question.getByRole('button', { name: 'Add to draft' }).click();
  await expect(question).toContainText('No further node is needed.');
});

test("a node's maintenance gives a change ticket", async ({ page, openCluster }) => {
  await openCluster(undefined, 'maintenance');
  await page
    .getByRole('region', { name: 'Step by step' })
    .getByRole('button', { name: 'Change ticket' })
    .click();
  await expect(page.getByRole('main')).toContainText('node-maintenance enable pve1');
});
