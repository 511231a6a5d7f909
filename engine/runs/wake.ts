import type { Engine } from '@/engine/engine';

/** Channels span Redis's logical databases, so the name keeps installations apart. */
function channel(engine: Engine, topic: string): string {
  return `shareline:${engine.redis.options.db ?? 0}:${topic}`;
}

/** Tells workers to look for work now. They also look every second, so a lost call only delays. */
export function wakeWorkers(engine: Engine): void {
  engine.redis.publish(channel(engine, 'wake'), '').catch(() => {});
}

/** Calls `listener` on each wake-up, until the returned function is called. */
export function onWake(engine: Engine, listener: () => void): () => void {
  const subscriber = engine.redis.duplicate({ maxRetriesPerRequest: null });
  // The engine's own connection already reports an outage.
  subscriber.on('error', () => {}).on('message', listener);
  subscriber.subscribe(channel(engine, 'wake')).catch(() => {});
  return () => subscriber.disconnect();
}
