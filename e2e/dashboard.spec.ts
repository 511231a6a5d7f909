import { DateTime } from 'luxon';
import { sql } from '@/testing/databases';
import { button, choose, field, link } from './actions';
import { expect, test } from './fixtures';
import { createShop } from './shop';
import { runToEnd } from './warehouse';

// A half-hour zone in which midnight is hours away, so that "today" holds still.
const awayFromMidnight = (zone) => Math.abs(DateTime.now().setZone(zone).hour - 12) < 10;
const zone = ['Asia/Kolkata', 'America/St_Johns'].find(awayFromMidnight);
test.use({ timezoneId: zone });

test("the dashboard adds up real runs by the viewer's days", async ({ pageAs, privateServer }) => {
  const server = await privateServer({ demo: false });
  const page = await pageAs('admin', server);
  const tile = (name) => page.getByRole('group', { name }).getByRole('paragraph');
  const bars = page.getByRole('list', { name: 'Records, in words' }).getByRole('listitem');
  await page.goto('/dashboard');
  await expect(page.getByText('No archives yet')).toBeVisible();
  await expect(tile('Records sent today').nth(1)).toHaveText('0');

  const shop = await createShop(server, 'Counted');
  const today = DateTime.now().setZone(zone).setLocale('en').startOf('day');
  const past = today.set({ year: today.year - 1, month: 6, day: 15 });
  async function runAt(moment, settings) {
    await shop.saveArchive(settings);
    const { id } = await runToEnd(server, 'Counted');
    const move = 'UPDATE "ArchiveTotal" SET at = $1 WHERE "runId" = $2';
    await sql(server.environment.DATABASE_URL, move, [moment.toISO(), id]);
  }
  await runAt(past.minus({ minutes: 1 }), { condition: 'id<=5' });
  await runAt(past, { condition: 'id<=12' });
  await runAt(past.set({ hour: 23, minute: 59 }), { condition: 'id<=24' });
  await runAt(today, { condition: 'id<=40' });
  await runAt(today.plus({ minutes: 61 }), { purge: true });
  const when = { repeat: 'periodic', every: '3d' };
  await shop.apply({ schedules: [{ name: 'Regular', archives: ['Counted'], when }] });

  await page.reload();
  async function expectPresentTotals() {
    for (const name of ['Records sent today', 'Records sent this month']) {
      await expect(tile(name)).toHaveText([name, '70', '70 verified · 30 purged · 0 failed']);
    }
  }
  await expectPresentTotals();
  await expect(tile('Next archive').last()).toContainText('Regular runs 1 archive');
  await expect(bars).toHaveText([/^00:00.*Sent 40/, /^01:00.*Sent 30, Verified 30, Purged 30/]);
  const perHour = Number(await tile('Sent per hour').nth(1).textContent());
  expect(Math.abs(perHour - 70 / -today.diffNow('hours').hours)).toBeLessThan(0.2);

  await field(page, 'Choose the Year').selectOption(`${past.year}`);
  await field(page, 'Choose the Month').selectOption('May');
  await button(page, 'Go to the Next Month').click();
  await page.getByRole('button', { name: /June 15th/ }).click();
  await expect(tile('Sent that day').nth(1)).toHaveText('36');
  await expect(tile('Sent per hour')).toHaveText(['Sent per hour', '1.5', 'Over 24 h']);
  await expect(bars).toHaveText([/^00:00: Sent 12/, /^23:00: Sent 24/]);
  await expectPresentTotals();
  await choose(page, 'Show by', 'Day');
  await expect(bars).toHaveText([/^14 Jun: Sent 5,/, /^15 Jun: Sent 36,/]);
  await choose(page, 'Show by', 'Month');
  await expect(bars).toHaveText([new RegExp(`^Jun ${past.year}: Sent 41,`)]);
  await choose(page, 'Show by', 'Lifetime');
  await expect(bars).toHaveText([/Sent 41,/, /Sent 70,/]);

  await page.reload();
  await expect(page.getByRole('combobox', { name: 'Show by' })).toHaveText('Lifetime');
  await expect(tile('Sent that day')).toHaveText([
    'Sent that day',
    '70',
    today.toFormat('d MMM yyyy'),
  ]);
  await link(page.getByRole('table', { name: 'Recent archives' }), 'Counted').click();
  await expect(page).toHaveURL('/archives/Counted');
});
