import { readFile } from 'node:fs/promises';
import { createClient } from '@/api/client';
import { button, chooseAction, field, fill, link, row, signIn } from './actions';
import { expect, test } from './fixtures';
import { createOrdersShare } from './warehouse';

test('a user is added, changed and removed, and the audit log says so', async ({
  page,
  pageAs,
  browserErrors,
}) => {
  const email = 'newcomer@example.com';
  const password = 'second-test-passphrase';
  await page.goto('/settings');
  await expect(page.getByRole('table')).toBeVisible();
  await button(page, 'Add user').click();
  const dialog = page.getByRole('dialog');
  await fill(dialog, { Name: 'Test newcomer', Email: email, Password: 'first-test-passphrase' });
  await button(dialog, 'Add user').click();
  await expect(row(page, email)).toContainText('Viewer');

  await chooseAction(page, email, 'Change role');
  await page.getByRole('radio', { name: 'Operator' }).click();
  await button(page, 'Change role').click();
  await expect(row(page, email)).toContainText('Operator');
  await chooseAction(page, email, 'Reset password');
  await field(page, 'New password').fill(password);
  await button(page, 'Reset password').click();
  await expect(dialog).toBeHidden();

  const theirs = await pageAs(null);
  await theirs.goto('/queues');
  await signIn(theirs, { email, password });
  await expect(link(theirs, 'Browse')).toBeVisible();

  browserErrors.allow(/401/);
  await chooseAction(page, email, 'Remove');
  await button(page, 'Remove user').click();
  await expect(theirs).toHaveURL(/sign-in/);

  await link(page, 'Audit log').click();
  await field(page, 'Search the audit log').fill(email);
  await expect(page.getByRole('code')).toHaveText([
    'user.removed',
    'user.signed-in',
    'user.password-changed',
    'user.role-changed',
    'user.created',
  ]);
});

test('a token is shown once, and works until it is revoked', async ({ page, server }) => {
  await page.goto('/settings/tokens');
  await expect(page.getByLabel('Loading')).toBeHidden();
  await button(page, 'New token').click();
  await field(page, 'Name').fill('Nightly job');
  await button(page, 'Create token').click();
  const token = await page.getByRole('dialog').getByRole('code').innerText();
  await expect(button(page, 'Copy')).toBeFocused();
  await button(page, 'Done').click();
  await expect(button(page, 'New token')).toBeFocused();
  await expect(page.locator('body')).not.toContainText(token);

  const call = createClient({ url: server.url, token });
  expect(await call('GET /me')).toMatchObject({ role: 'viewer' });
  await button(page, 'Revoke Nightly job').click();
  await button(page, 'Revoke token').click();
  await expect(page.getByText('Token revoked')).toBeVisible();
  await expect(call('GET /me')).rejects.toMatchObject({ status: 401 });
});

test('YAML is exported, checked by line, tried and applied', async ({
  page,
  server,
  api,
  browserErrors,
}) => {
  const share = await createOrdersShare(server, 'Declared orders');
  const queues = async () => (await api('GET /queues')).map(({ name }) => name);
  const editor = page.getByRole('textbox', { name: 'Configuration as YAML' });
  await page.goto('/settings/configuration');
  await button(page, 'Dry run').click();
  await expect(page.getByText('Everything is already as the file says')).toBeVisible();

  const download = page.waitForEvent('download');
  await button(page, 'Export').click();
  const exported = await readFile(await (await download).path(), 'utf8');
  expect(exported).toContain(share.name);
  expect(exported).not.toContain(new URL(share.targetUrl).password);

  browserErrors.allow(/400/);
  await editor.fill('queues:\n  - name: declared\n    target: nowhere');
  await button(page, 'Apply').click();
  await expect(page.getByRole('main').getByRole('alert')).toContainText(/Line 3.*nowhere/);

  await editor.fill(`queues: [{ name: declared, target: ${share.target} }]`);
  await button(page, 'Dry run').click();
  await expect(page.getByText('Applying would make 1 change')).toBeVisible();
  expect(await queues()).not.toContain('declared');
  await button(page, 'Apply').click();
  await expect(page.getByText('Made 1 change')).toBeVisible();
  expect(await queues()).toContain('declared');
});
