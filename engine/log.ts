import { pino } from 'pino';

export const log = pino({ level: process.env.SHARELINE_LOG_LEVEL ?? 'warn' });
