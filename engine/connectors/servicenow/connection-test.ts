import type { TestStep } from '@/engine/connectors/connector';
import { SharelineError } from '@/engine/errors';
import { everyRecord } from '@/engine/query/condition';
import { DICTIONARY_REMEDY, Dictionary } from './dictionary';
import type { Client } from './http/client';
import { type Records, systemTable } from './records';
import { Scan } from './scan';

type Finding = Omit<TestStep, 'name'>;

const SAMPLE_TABLES = ['incident', 'sys_user', 'cmdb_ci'];
const IMPATIENT = { patienceMs: 4000 };

const passed = (detail: string): Finding => ({ outcome: 'passed', detail });

function failure(error: unknown): Finding {
  const { message, remedy } = error as Partial<SharelineError>;
  return { outcome: 'failed', detail: message ?? String(error), remedy };
}

async function checkReach({ url }: Client, { api }: Records): Promise<Finding> {
  await api.now({ ...IMPATIENT, anonymous: true });
  return passed(`${url.host} answers.`);
}

async function checkSignIn({ signIn }: Client, { api }: Records): Promise<Finding> {
  signIn.forgetRefusal();
  await api.now(IMPATIENT);
  return passed('The instance accepts the sign-in.');
}

async function checkDictionary(records: Records): Promise<Finding> {
  try {
    const { columns } = await new Dictionary(records).describe('sys_user');
    return passed(`Read the definitions of the ${columns.length} fields of sys_user.`);
  } catch (error) {
    if (!(error instanceof SharelineError) || error.passing) throw error;
    return { ...failure(error), remedy: DICTIONARY_REMEDY };
  }
}

/** Pages through a few keys as a run would, and resolves with why the account cannot, if so. */
async function obstacleToReading(records: Records, name: string): Promise<string | undefined> {
  const table = systemTable(name);
  const scan = new Scan(records.api, table, everyRecord, IMPATIENT);
  try {
    const first = await scan.keyNear({}, 0);
    const total = await scan.count({ after: first });
    return first || total === 0
      ? undefined
      : `The account sees none of the first records of ${name}.`;
  } catch (error) {
    if (!(error instanceof SharelineError) || error.passing) throw error;
    return error.message;
  }
}

async function checkRead(records: Records): Promise<Finding> {
  const obstacles: string[] = [];
  for (const table of SAMPLE_TABLES) {
    const obstacle = await obstacleToReading(records, table);
    if (!obstacle) return passed(`Read, sorted and paged ${table}.`);
    obstacles.push(obstacle);
  }
  return {
    outcome: 'warning',
    detail: `None of ${SAMPLE_TABLES.join(', ')} could be paged. ${obstacles[0]}`,
    remedy:
      'On each table to share, give the account read access, and query_range access to sys_id.',
  };
}

async function checkDeletes(records: Records): Promise<Finding> {
  const obstacle = await obstacleToReading(records, 'sys_audit_delete');
  if (!obstacle) return passed('The log of deleted records is readable.');
  return {
    outcome: 'warning',
    detail: obstacle,
    remedy:
      'Bulk shares do not need it. To let Shareline see deletes, give the account read access to sys_audit_delete.',
  };
}

export async function testConnection(client: Client, records: Records): Promise<TestStep[]> {
  const checks: [TestStep['name'], () => Promise<Finding>][] = [
    ['reach', () => checkReach(client, records)],
    ['sign-in', () => checkSignIn(client, records)],
    ['dictionary', () => checkDictionary(records)],
    ['read', () => checkRead(records)],
    ['deletes', () => checkDeletes(records)],
  ];

  const steps: TestStep[] = [];
  for (const [name, check] of checks) {
    const finding: Finding = steps.some(({ outcome }) => outcome === 'failed')
      ? { outcome: 'skipped', detail: 'An earlier step failed.' }
      : await check().catch(failure);
    steps.push({ name, ...finding });
  }
  const detail = 'Shareline does not write to instances yet.';
  return [...steps, { name: 'write', outcome: 'skipped', detail }];
}
