import { type Actor, requireRole } from '@/engine/access/actor';
import type { Engine } from '@/engine/engine';
import type { Database } from '@/engine/store/database';
import { applyEdits } from './apply';
import type { Edit, Edits } from './changes';
import { type ConnectionConfig, isWritable } from './connection';
import { refusal } from './problems';
import { type QueueConfig, queueSchema } from './queue';
import type { ShareConfig, ShareForm } from './share';
import { connectionView, queueView, shareView, shareViews } from './views';

// Each save creates an item, or replaces the one named `currentName`.

function formEdit<Config>(config: Config, currentName?: string): Edit<Config>[] {
  return [{ config, path: [], replaces: currentName ?? null }];
}

export async function saveConnection(
  engine: Engine,
  actor: Actor,
  config: ConnectionConfig,
  currentName?: string,
) {
  const { warnings } = await applyEdits(engine, actor, {
    connections: formEdit(config, currentName),
  });
  return { ...(await connectionView(engine, config.name)), warnings };
}

export async function saveQueue(
  engine: Engine,
  actor: Actor,
  config: QueueConfig,
  currentName?: string,
) {
  const { warnings } = await applyEdits(engine, actor, { queues: formEdit(config, currentName) });
  return { ...(await queueView(engine.db, config.name)), warnings };
}

export async function saveShare(
  engine: Engine,
  actor: Actor,
  form: ShareForm,
  currentName?: string,
) {
  const edits = await withQueues(engine.db, actor, formEdit(form, currentName));
  const { warnings } = await applyEdits(engine, actor, edits);
  return { ...(await shareView(engine.db, form.name)), warnings };
}

export async function createShares(engine: Engine, actor: Actor, forms: ShareForm[]) {
  const items = forms.map((config, index) => ({ config, path: ['shares', index], replaces: null }));
  const { warnings } = await applyEdits(engine, actor, await withQueues(engine.db, actor, items));
  const names = forms.map(({ name }) => name);
  return { shares: await shareViews(engine.db, { name: { in: names } }), warnings };
}

export async function cloneShare(engine: Engine, actor: Actor, original: string, name?: string) {
  const { config } = await shareView(engine.db, original);
  name ??= unusedName(
    `${original.slice(0, 90)} copy`,
    await engine.db.share.findMany({ select: { name: true } }),
  );
  return saveShare(engine, actor, { ...config, name });
}

function unusedName(wanted: string, taken: { name: string }[]): string {
  const names = new Set(taken.map(({ name }) => name));
  let name = wanted;
  for (let number = 2; names.has(name); number++) name = `${wanted} ${number}`;
  return name;
}

/**
 * Finds or makes the queue of each share that names a target. A queue is an admin's word that
 * data may go to a connection, so an operator can choose only a target that already has one.
 */
async function withQueues(db: Database, actor: Actor, forms: Edit<ShareForm>[]): Promise<Edits> {
  const connections = await db.connection.findMany({ select: { name: true, type: true } });
  const existing = await db.queue.findMany({
    include: { target: { select: { name: true } }, shares: { select: { name: true } } },
    orderBy: { createdAt: 'asc' },
  });
  const made: Edit<QueueConfig>[] = [];

  function queueFor({ config: { queue, target }, path, replaces }: Edit<ShareForm>): string {
    const refuse = (message: string) => refusal([{ path: [...path, 'target'], message }]);
    if (queue && target) throw refuse('Give a target or a queue, not both.');
    if (queue) return queue;
    if (!target) throw refuse('Choose a target connection or a queue.');

    const leadingThere = existing.filter((candidate) => candidate.target.name === target);
    const found =
      leadingThere.find(({ shares }) => shares.some(({ name }) => name === replaces)) ??
      leadingThere[0] ??
      made.find(({ config }) => config.target === target)?.config;
    if (found) return found.name;

    const connection = connections.find(({ name }) => name === target);
    if (!connection) throw refuse(`There is no connection named "${target}".`);
    if (isWritable(connection)) requireRole(actor, 'admin', `make the first queue to "${target}"`);
    const taken = [...existing, ...made.map(({ config }) => config)];
    const name = unusedName(`to-${target.slice(0, 90)}`.trim(), taken);
    made.push({ config: queueSchema.parse({ name, target }), path, replaces: null });
    return name;
  }

  const shares = forms.map((form): Edit<ShareConfig> => {
    const config = { ...form.config, queue: queueFor(form) };
    delete config.target;
    return { ...form, config };
  });
  return { queues: made, shares };
}
