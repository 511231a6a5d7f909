import { button, field, fill, link, signIn } from './actions';
import { accountOf, expect, test } from './fixtures';

const heading = (page) => page.getByRole('heading', { level: 1 });

test('the one-time link makes the first admin, once', async ({
  privateServer,
  pageAs,
  browserErrors,
}) => {
  const server = await privateServer({ demo: false });
  const page = await pageAs(null, server);
  const { name, email, password } = accountOf('admin');
  await page.goto('/');
  await expect(heading(page)).toHaveText('Open your set-up link');

  browserErrors.allow(/403/);
  await page.goto('/setup?token=mistyped');
  await fill(page, { Name: name, Email: email, Password: password });
  await button(page, 'Create account').click();
  await expect(page.getByText('This set-up link is wrong or has expired.')).toBeVisible();

  await page.goto(server.setupLink);
  await fill(page, { Name: name, Email: email, Password: 'short' });
  await button(page, 'Create account').click();
  await expect(field(page, 'Password')).toHaveAccessibleDescription(/at least 10 characters/);
  await field(page, 'Password').fill(password);
  await page.keyboard.press('Enter');
  await link(page, 'Add connection').click();
  await expect(heading(page)).toHaveText('New connection');

  const stranger = await pageAs(null, server);
  await stranger.goto(server.setupLink);
  await expect(heading(stranger)).toHaveText('Sign in');
});

test('the server sends a visitor with no session to sign in', async ({ pageAs }) => {
  const { request } = await pageAs(null);
  const pages = ['/', '/shares', '/new/share', '/runs/1', '/connections/x', '/settings/users'];
  for (const path of pages) {
    const response = await request.get(path, { maxRedirects: 0 });
    expect(response.headers().location, path).toMatch(/^\/sign-in/);
  }
});

test('signing in, changing the password and signing out', async ({
  api,
  pageAs,
  browserErrors,
}) => {
  await pageAs('admin');
  const user = { ...accountOf('viewer'), email: 'visitor@example.com' };
  await api('POST /users', { ...user, role: 'viewer' });
  const page = await pageAs(null);
  browserErrors.allow(/401.*sign-in/);
  browserErrors.allow(/400.*password/);

  await page.goto('/runs?status=failed');
  await signIn(page, { ...user, password: 'not the password' });
  await expect(page.getByText('The email address or password is wrong.')).toBeVisible();
  await signIn(page, user);
  await expect(page).toHaveURL('/runs?status=failed');
  await expect(page.getByRole('combobox', { name: 'Status' })).toHaveText('Failed');

  const account = page.getByRole('button', { name: /^Account/ });
  const password = 'another-test-passphrase';
  await expect(page.getByLabel('Loading')).toBeHidden();
  await account.click();
  await page.getByRole('menuitem', { name: 'Change password' }).click();
  await fill(page, { 'Current password': 'a guess', 'New password': password });
  await button(page, 'Change password').click();
  await expect(field(page, 'Current password')).toHaveAccessibleDescription(/not your password/);
  await field(page, 'Current password').fill(user.password);
  await button(page, 'Change password').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(account).toBeFocused();

  browserErrors.allow(/401/);
  await account.click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(heading(page)).toHaveText('Sign in');
  await page.goto('/queues');
  await signIn(page, { ...user, password });
  await expect(heading(page)).toHaveText('Queues');
});
