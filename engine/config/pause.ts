import type { Actor } from '@/engine/access/actor';
import { recordAudit } from '@/engine/access/audit';
import type { Engine } from '@/engine/engine';
import { wakeWorkers } from '@/engine/runs/wake';
import { queueView } from './views';

export async function setQueuePaused(engine: Engine, actor: Actor, name: string, paused: boolean) {
  await engine.db.$transaction(async (tx) => {
    const { count } = await tx.queue.updateMany({
      where: { name, paused: !paused },
      data: { paused },
    });
    if (count > 0) await recordAudit(tx, actor, paused ? 'queue.paused' : 'queue.resumed', name);
  });
  if (!paused) wakeWorkers(engine);
  return queueView(engine.db, name);
}
