import { expect, test } from 'vitest';
import { describeTable } from '@/testing/query-tables';
import { describeQuery } from './describe';

test.each([
  ['', 'Every record'],
  [
    'active=true^priorityIN1,2^ORcaller_id.vip=true',
    'Active is true and (Priority is one of Critical, 2 or Caller › VIP is true)',
  ],
  [
    'titleLIKEvpn^cost>5^NQcaller_id=NULL',
    '(Short description contains "vpn" and Cost is greater than 5) or Caller is empty',
  ],
  ['opened_at<javascript:gs.daysAgo(30)', 'Opened is before 30 days ago'],
  ['opened_at>=2025-01-31', 'Opened is at or after 2025-01-31 00:00:00 UTC'],
  ['opened_atRELATIVEGT@hour@ahead@1', 'Opened is after 1 hour from now'],
  [
    'dueONAnything@javascript:gs.beginningOfLastMonth()@javascript:gs.endOfToday()',
    'Due is between the start of last month and the end of today',
  ],
  ['opened_atMORETHANclosed_at@day@before@2', 'Opened is more than 2 days before Closed'],
  ['caller_id=javascript:gs.getUserID()', 'Caller is the result of gs.getUserID()'],
  [
    'RLQUERYtask_sla.task,>=1^has_breached=true^ENDRLQUERY',
    'the number of related task_sla records (where Has breached is true) is >=1',
  ],
])('%s reads as: %s', async (text, words) => {
  const vocabulary = {
    table: await describeTable('incident'),
    describe: describeTable,
    choices: async () => [{ value: '1', label: 'Critical' }],
  };
  expect(await describeQuery(text, vocabulary)).toBe(words);
});
