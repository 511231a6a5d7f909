import { sql } from '@/testing/databases';
import { button, choose, link } from './actions';
import { expect, test } from './fixtures';
import { createOrdersShare, runToEnd } from './warehouse';

const notes = (page) => page.getByRole('table').locator('td:nth-child(3)');

test('the rows that a run wrote can be paged, opened and filtered', async ({ page, server }) => {
  const share = await createOrdersShare(server, 'Browsed orders');
  const { id } = await runToEnd(server, share.name);
  await page.goto(`/runs/${id}`);
  await link(page, 'Browse the rows of orders').click();
  await expect(page.getByText('120 rows')).toBeVisible();
  await expect(notes(page).nth(0)).toHaveText('null');
  await expect(notes(page).nth(1)).toHaveText('empty');

  await button(page, 'Next').click();
  await expect(notes(page).first()).toHaveText('Order 51');
  await button(page, 'Next').click();
  await expect(notes(page)).toHaveCount(20);
  await expect(button(page, 'Next')).toBeDisabled();

  await button(page, 'Open record 1').click();
  await expect(page.getByRole('dialog').getByRole('definition')).toHaveText(['101', 'Order 101']);
  await page.keyboard.press('Escape');
  await expect(button(page, 'Open record 1')).toBeFocused();

  await button(page, 'Filter').click();
  await page.getByRole('textbox', { name: 'Encoded query' }).fill('idIN7,8');
  await button(page, 'Apply condition').click();
  await expect(notes(page)).toHaveText(['Order 7', 'Order 8']);
  await page.reload();
  await expect(page.getByText('2 matching rows')).toBeVisible();
  await choose(page, 'Fields', /^id/);
  await expect(page.getByRole('columnheader')).toHaveText(['Open', 'id']);
});

test('a view with no key is read once a key is named', async ({ page, server }) => {
  const share = await createOrdersShare(server, 'Viewed orders');
  await sql(share.sourceUrl, 'CREATE VIEW latest AS SELECT * FROM orders WHERE id > 118');
  await page.goto('/connections');
  await link(page, share.source).click();
  await link(page, 'Browse rows').click();
  await choose(page, 'Table', 'latest');
  await choose(page, 'Key', /^id/);
  await page.keyboard.press('Escape');
  await expect(notes(page)).toHaveText(['Order 119', 'Order 120']);
});
