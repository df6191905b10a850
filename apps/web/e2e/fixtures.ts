import AxeBuilder from '@axe-core/playwright';
import { test as base, expect, request, type BrowserContextOptions, type Page } from '@playwright/test';
import { uniqueName, type Client } from '../../api/test/support/client';
import { startBerth, type RunningBerth } from '../../api/test/support/server';

export { expect, uniqueName };

export const PASSWORD = 'correct horse battery staple';

type Source = { example: string } | { files: Record<string, string> } | { manager: string };

interface WorkerFixtures {
  /** The built server, on a free port and scratch storage. All tests share it. */
  berth: RunningBerth;
  adminCookies: BrowserContextOptions['storageState'];
}

interface Fixtures {
  /** An administrator's client, for setting things up and for acting as somebody else. */
  api: Client;
  /** Creates a cluster, opens one of its pages, and gives its name. */
  openCluster: (source?: Source, path?: string) => Promise<string>;
  /** Replaces the page's administrator with a new user of a role. */
  signInAs: (role: string) => Promise<string>;
  /** Fails on any axe violation in the page as it stands. Every test ends with it. */
  checkAccessibility: () => Promise<void>;
  /** Browsers log every failed request. Push the statuses that the test provokes on purpose. */
  expectedStatuses: number[];
}

export const test = base.extend<Fixtures, WorkerFixtures>({
  berth: [
    // oxlint-disable-next-line no-empty-pattern
    async ({}, provide) => {
      const berth = await startBerth({ env: { BERTH_LOG_LEVEL: 'error' } });
      berth.child.stderr.pipe(process.stderr);
      await provide(berth);
      await berth.stop();
    },
    { scope: 'worker', timeout: 120_000 },
  ],

  adminCookies: [
    async ({ berth }, provide) => {
      const client = await request.newContext({ baseURL: berth.url });
      const token = /\/setup#(\S+)/.exec(berth.output.stdout)![1];
      await expect(
        await client.post('/api/auth/setup', { data: { token, name: 'admin', password: PASSWORD } }),
      ).toBeOK();
      await provide(await client.storageState());
      await client.dispose();
    },
    { scope: 'worker' },
  ],

  baseURL: ({ berth }, provide) => provide(berth.url),
  storageState: ({ adminCookies }, provide) => provide(adminCookies),
  api: ({ berth }, provide) => provide(berth.api),
  // oxlint-disable-next-line no-empty-pattern
  expectedStatuses: ({}, provide) => provide([]),
  checkAccessibility: ({ page }, provide) => provide(() => checkAccessibility(page)),

  page: async ({ page, expectedStatuses }, provide, testInfo) => {
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
    page.on('console', (message) => {
      const status = Number(/responded with a status of (\d+)/.exec(message.text())?.[1]);
      if (message.type() === 'error' && !expectedStatuses.includes(status))
        errors.push(`${message.text()} ${message.location().url}`);
    });
    page.on('request', (sent) => {
      const { protocol, hostname } = new URL(sent.url());
      if (protocol.startsWith('http') && hostname !== '127.0.0.1') errors.push(`It asked for ${sent.url()}`);
    });
    await page.addInitScript(() =>
      document.addEventListener('securitypolicyviolation', (event) =>
        console.error(`${event.violatedDirective} blocked ${event.blockedURI}`),
      ),
    );
    await provide(page);
    expect(errors, 'console errors').toEqual([]);
    if (testInfo.status === 'passed') await checkAccessibility(page);
  },

  openCluster: ({ page, api }, provide) =>
    provide(async (source = { example: 'proxmox-9-rules' }, path = '') => {
      const name = uniqueName('cluster');
      const created = await api.post('/clusters', { name, ...source });
      expect(created.status, JSON.stringify(created.body)).toBe(201);
      await page.goto(`/clusters/${name}${path && `/${path}`}`);
      await expect(page.getByRole('navigation', { name: 'Pages' })).toBeVisible();
      return name;
    }),

  signInAs: ({ page, api }, provide) =>
    provide(async (role) => {
      const name = uniqueName(role);
      await api.post('/users', { name, role, password: PASSWORD });
      await page.context().clearCookies();
      await expect(
        await page.request.post('/api/auth/session', { data: { name, password: PASSWORD } }),
      ).toBeOK();
      return name;
    }),
});

async function checkAccessibility(page: Page) {
  // The page has no frames, and this mode spares a second page for every check.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ['violations'] })
    .analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
  );
  expect(found, 'axe violations').toEqual([]);
}

export const tray = (page: Page) => page.getByRole('complementary', { name: 'Draft' });
export const card = (page: Page, node: string) => page.getByRole('region', { name: node, exact: true });
export const chip = (page: Page, node: string, resource: string) =>
  card(page, node).locator(`[data-resource="${resource}"]`);

export async function openPage(page: Page, name: string) {
  await page.getByRole('navigation', { name: 'Pages' }).getByRole('link', { name }).click();
}

export async function nodeAction(page: Page, node: string, action: string) {
  await page.getByRole('button', { name: `Actions for ${node}` }).click();
  await page.getByRole('menuitem', { name: action }).click();
}

export async function applyDraft(page: Page) {
  await tray(page).getByRole('button', { name: 'Review and apply' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Apply', exact: true }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
}
