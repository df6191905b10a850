import { startIdentityProvider } from '../../api/test/support/identity-provider';
import { startBerth } from '../../api/test/support/server';
import { test as base, expect, PASSWORD } from './fixtures';

const test = base.extend({
  // Automatic, so that it starts before the page and outlives it.
  site: [
    // oxlint-disable-next-line no-empty-pattern
    async ({}, provide) => {
      const provider = await startIdentityProvider();
      const berth = await startBerth({ env: provider.env });
      provider.admit(berth.url);
      await provide({ provider, ...berth });
      provider.stop();
      await berth.stop();
    },
    { auto: true },
  ],
});

test('a user signs on at the provider, and a local administrator gets in while it is down', async ({
  page,
  site,
  checkAccessibility,
}) => {
  const { provider, api, url } = site;
  await api.post('/users', { name: 'root', role: 'administrator', password: PASSWORD });
  for (const name of ['orders', 'shop']) await api.post('/clusters', { name, example: 'pacemaker-database' });
  provider.people.ana = { preferred_username: 'ana', groups: ['dba'] };

  // In a tab of its own, since the test's page may ask no other host.
  const tab = await page.context().newPage();
  await tab.goto(`${url}/clusters/orders/rules`);
  await tab.getByRole('link', { name: 'Sign in with single sign-on' }).click();
  await tab.getByLabel('Login').fill('ana');
  await tab.getByRole('button', { name: 'Continue' }).click();
  await expect(tab.getByText('web-home').first()).toBeVisible();
  await expect(tab).toHaveURL(`${url}/clusters/orders/rules`);
  await tab.close();

  await page.goto(url);
  await expect(page.getByRole('link', { name: 'orders' })).toBeVisible();
  await expect(page.getByRole('link', { name: 'shop' })).toBeHidden();

  await page.context().clearCookies();
  provider.stop();
  await page.goto(url);
  await page.getByRole('link', { name: 'Sign in with single sign-on' }).click();
  await expect(page.getByText('The sign-on provider does not answer.')).toBeVisible();
  await checkAccessibility();
  await page.getByLabel('User name').fill('root');
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Sign in', exact: true }).click();
  await expect(page.getByRole('link', { name: 'shop' })).toBeVisible();
});
