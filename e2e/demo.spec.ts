import { button, row } from './actions';
import { expect, test } from './fixtures';
import { createOrdersShare } from './warehouse';

test('the demo is labelled, and goes in one step', async ({ privateServer, pageAs }) => {
  const server = await privateServer({ demo: true });
  const [demoShare] = await server.api('GET /shares');
  const own = await createOrdersShare(server, 'My orders');
  const page = await pageAs('admin', server);
  await page.goto('/');
  await expect(row(page, demoShare.name).first().getByText('Demo', { exact: true })).toBeVisible();
  await expect(row(page, own.name)).not.toContainText('Demo');

  await button(page, 'Remove demo').click();
  await button(page.getByRole('dialog'), 'Remove demo').click();
  await expect(page.getByText('Demo removed')).toBeVisible();
  await expect(page.getByRole('main')).not.toContainText('Demo');
  await expect(row(page, own.name)).toBeVisible();
  const connections = await server.api('GET /connections');
  expect(connections.map(({ name }) => name)).toEqual([own.source, own.target]);
});
