import { PrismaPg } from '@prisma/adapter-pg';
import { type Prisma, PrismaClient } from './generated/client';

export type Database = PrismaClient;
export type Transaction = Prisma.TransactionClient;

export function openDatabase(url: string): Database {
  return new PrismaClient({
    // The adapter reads and writes timestamps as if every session were in UTC.
    adapter: new PrismaPg({ connectionString: url, options: '-c TimeZone=UTC' }),
    transactionOptions: { maxWait: 30_000, timeout: 60_000 },
  });
}
