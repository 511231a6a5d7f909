import { escapeIdentifier, escapeLiteral } from 'pg';
import type { Database } from '@/engine/store/database';

/**
 * Makes whatever is missing of the demo's warehouse, on the server that holds Shareline's own
 * database. Its role is granted nothing else, so the demo's connection shows none of our tables.
 */
export async function prepareWarehouse(db: Database, name: string, password: string) {
  const quoted = escapeIdentifier(name);
  const roles = await db.$executeRaw`SELECT FROM pg_roles WHERE rolname = ${name}`;
  await db.$executeRawUnsafe(
    `${roles ? 'ALTER' : 'CREATE'} ROLE ${quoted} LOGIN PASSWORD ${escapeLiteral(password)}`,
  );
  if (await db.$executeRaw`SELECT FROM pg_database WHERE datname = ${name}`) return;
  // Only a member of a role, or a superuser, may give it a database.
  await db.$executeRawUnsafe(`GRANT ${quoted} TO CURRENT_USER`);
  await db.$executeRawUnsafe(
    `CREATE DATABASE ${quoted} OWNER ${quoted} ENCODING 'UTF8' TEMPLATE template0`,
  );
}

export async function dropWarehouse(db: Database, name: string): Promise<void> {
  if (!(await db.$executeRaw`SELECT FROM pg_roles WHERE rolname = ${name}`)) return;
  const quoted = escapeIdentifier(name);
  await db.$executeRawUnsafe(`DROP DATABASE IF EXISTS ${quoted} WITH (FORCE)`);
  await db.$executeRawUnsafe(`DROP ROLE IF EXISTS ${quoted}`);
}

/** Shareline's own database address, with the warehouse's database and role in place of ours. */
export function warehouseUrl(databaseUrl: string, name: string, password: string): string {
  const url = new URL(databaseUrl);
  // A socket's address has no host, and a URL without one cannot hold a user.
  url.host ||= 'localhost';
  url.username = name;
  url.password = password;
  url.pathname = name;
  for (const parameter of ['user', 'password', 'options']) url.searchParams.delete(parameter);
  return url.href;
}
