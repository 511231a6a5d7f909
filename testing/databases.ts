import { randomBytes } from 'node:crypto';
import pg from 'pg';

/** Runs one statement, or several, and returns the last one's rows. */
export async function sql(url, text, values = undefined) {
  const client = new pg.Client({ connectionString: url });
  await client.connect();
  try {
    return [await client.query(text, values)].flat().at(-1).rows;
  } finally {
    await client.end();
  }
}

/** A new, empty database on the test server. It goes when the server does. */
export async function createDatabase() {
  const name = `test_${randomBytes(6).toString('hex')}`;
  await sql(process.env.TEST_DATABASE_URL, `CREATE DATABASE ${name}`);
  const url = new URL(process.env.TEST_DATABASE_URL);
  url.pathname = `/${name}`;
  return url.href;
}
