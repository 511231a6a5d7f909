import { readFileSync } from 'node:fs';
import { startSandbox } from '@/sandbox';
import { button, choose, chooseAction, field, fill } from './actions';
import { expect, test } from './fixtures';

let sandbox;
test.beforeAll(async () => (sandbox = await startSandbox({ incidents: 5 })));
test.afterAll(() => sandbox.close());

test('an admin installs, checks, switches off, downloads and removes the kit', async ({
  page,
  pageAs,
  api,
  browserErrors,
}) => {
  const { url, data, credentials } = sandbox;
  await api('POST /connections', {
    name: 'kit-host',
    type: 'servicenow',
    url,
    ...credentials.sync,
  });
  const card = page.getByRole('region', { name: 'Instance kit' });
  const dialog = page.getByRole('dialog');
  const open = (action) => chooseAction(page, 'the instance kit', action);
  async function submit(action, password = credentials.admin.password) {
    await fill(dialog, { 'Admin user name': 'admin', 'Admin password': password });
    await button(dialog, action).click();
  }

  await page.goto('/connections/kit-host');
  await expect(card).toContainText('Not installed');
  await button(card, 'Install kit').click();
  await choose(page, 'Tables', /^incident\s*Incident$/);
  await page.keyboard.press('Escape');
  browserErrors.allow(/422/);
  await submit('Install', 'wrong');
  await expect(dialog.getByRole('alert')).toContainText('refused the sign-in');
  await submit('Install');
  await expect(card).toContainText(/Ready.*Serves\s*incident/);

  const [include] = data.query('sys_script_include', 'name=SharelineKit');
  data.update('sys_script_include', include.sys_id, { script: `${include.script}// edited` });
  await open('Check for drift');
  await expect(field(dialog, 'Admin password')).toHaveValue('');
  await submit('Check');
  await expect(dialog).toContainText('SharelineKit (sys_script_include) differs in script');
  await button(dialog, 'Done').click();

  await open('Download update set');
  await fill(dialog, { 'Instance name': 'sandbox' });
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(dialog, 'Download').click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toContain(
    `sys_script_include_${include.sys_id}`,
  );

  await button(card, 'Update kit').click();
  await dialog.getByRole('switch', { name: 'Switched on' }).click();
  await submit('Install');
  await expect(card).toContainText('Switched off');
  await expect(dialog).toBeHidden();
  expect(data.get('sys_script_include', include.sys_id).script).toBe(include.script);

  await open('Uninstall');
  await submit('Uninstall');
  await expect(card).toContainText('Not installed');
  expect(data.count('sys_script_include')).toBe(0);

  const operator = await pageAs('operator');
  await operator.goto('/connections/kit-host');
  await expect(operator.getByRole('region', { name: 'Settings' })).toBeVisible();
  await expect(operator.getByRole('region', { name: 'Instance kit' })).toBeHidden();
});
