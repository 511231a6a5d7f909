import { sql } from '@/testing/databases';
import { button, choose, chooseAction, link, row } from './actions';
import { expect, test } from './fixtures';
import { createOrdersShare, runToEnd } from './warehouse';

const status = (page) => page.getByRole('main').locator('header').getByRole('status');

test('a run that waits on its queue is paused, resumed and completed', async ({ page, server }) => {
  const share = await createOrdersShare(server, 'Held orders');
  await page.goto('/queues');
  await button(page, `Pause ${share.queue}`).click();
  await expect(row(page, share.queue)).toContainText('Paused');

  await link(page, 'Overview').click();
  await expect(page.getByText(`The queue ${share.queue} is paused`)).toBeVisible();
  await button(page, `Run ${share.name}`).click();
  await expect(page.getByText('0 of 120 records')).toBeVisible();
  await expect(page.getByText(`The queue ${share.queue} is paused.`)).toBeVisible();
  await expect(page.getByText('time left not known')).toBeVisible();
  await button(page, 'Pause').click();
  await expect(status(page)).toHaveText('Paused');
  await button(page, 'Resume').click();
  await expect(status(page)).toHaveText('Running');

  await link(page, 'Queues').click();
  await expect(row(page, share.queue)).toContainText('120 messages');
  await button(page, `Resume ${share.queue}`).click();
  await link(page, 'Runs').click();
  await page.getByRole('table', { name: 'Runs' }).getByRole('cell', { name: share.name }).click();
  await expect(status(page)).toHaveText('Completed');
  await expect(page.getByRole('progressbar')).toHaveAttribute('aria-valuenow', '100');
  await expect(page.getByRole('region', { name: 'Log' })).toContainText('paused the run');
  expect(await share.copied()).toBe(120);
});

test('a run is cancelled, run again, and its share cloned', async ({ page, server, api }) => {
  const share = await createOrdersShare(server, 'Cancelled orders');
  await api('POST /queues/:name/pause', { name: share.queue });
  const { id } = await api('POST /shares/:name/runs', { name: share.name });
  await page.goto(`/runs/${id}`);
  await button(page, 'Cancel run').click();
  await button(page.getByRole('dialog'), 'Cancel run').click();
  await expect(status(page)).toHaveText('Cancelled');

  await api('POST /queues/:name/resume', { name: share.queue });
  await button(page, 'Run again').click();
  await expect(status(page)).toHaveText('Completed');

  await link(page.getByRole('main'), 'Runs').click();
  await choose(page, 'Share', share.name);
  await expect(page.getByRole('link', { name: /^#/ })).toHaveCount(2);
  await choose(page, 'Status', 'Cancelled');
  await expect(page.getByRole('link', { name: /^#/ })).toHaveText([`#${id}`]);

  await link(page, `#${id}`).click();
  await chooseAction(page, `run ${id}`, 'Clone its share');
  await expect(page).toHaveURL(`/shares/${share.name} copy/edit`);
});

test('failed records lead from the overview to their cause, and are retried', async ({
  page,
  server,
}) => {
  const share = await createOrdersShare(server, 'Refused orders');
  await share.refuseSome();
  await runToEnd(server, share.name);
  await page.goto('/');
  const item = page.getByRole('listitem').filter({ hasText: `${share.name} is incomplete` });
  await link(item, 'Open run').click();

  const failures = page.getByRole('region', { name: 'Failed records' });
  await expect(failures).toContainText('early');
  await failures.getByText('3 records of orders').click();
  await expect(failures.getByRole('listitem')).toHaveText(['118', '119', '120']);

  await sql(share.targetUrl, 'ALTER TABLE orders DROP CONSTRAINT early');
  await button(page, 'Retry failed records').click();
  await expect(status(page)).toHaveText('Completed');
  await expect(failures).toBeHidden();
  expect(await share.copied()).toBe(120);
});

test('a failed run names its cause, and resumes once that is mended', async ({ page, server }) => {
  const share = await createOrdersShare(server, 'Mislaid orders');
  await sql(share.sourceUrl, 'ALTER TABLE orders RENAME TO mislaid');
  const { id } = await runToEnd(server, share.name);
  await page.goto(`/runs/${id}`);
  await expect(page.getByRole('main').getByRole('alert')).toContainText('orders');

  await sql(share.sourceUrl, 'ALTER TABLE mislaid RENAME TO orders');
  await button(page, 'Resume').click();
  await expect(status(page)).toHaveText('Completed');
  await link(page, 'Browse rows').click();
  await expect(page.getByText('120 rows')).toBeVisible();
});
