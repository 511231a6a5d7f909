import { isDeepStrictEqual } from 'node:util';
import { type Actor, requireRole } from '@/engine/access/actor';
import type { ErrorCode, Problem } from '@/engine/errors';
import { type ConnectionConfig, isWritable } from './connection';
import { addressOf, completeConnection, splitSecrets } from './credentials';
import { type Kind, notFound } from './kinds';
import type { QueueConfig } from './queue';
import type { ShareConfig } from './share';
import type { Saved, Snapshot } from './snapshot';
import { didYouMean } from '@/engine/query/suggest';

export interface Edit<Config> {
  config: Config;
  /** Where the item is in the user's input. */
  path: Problem['path'];
  /** The name of the item to replace, or null for a new one. Left out, `config.name` decides. */
  replaces?: string | null;
}

export interface Edits {
  connections?: Edit<ConnectionConfig>[];
  queues?: Edit<QueueConfig>[];
  shares?: Edit<ShareConfig>[];
}

interface Fault extends Problem {
  code: ErrorCode;
}

export interface Change<Config> extends Edit<Config> {
  kind: Kind;
  action: 'created' | 'updated' | 'unchanged';
  current?: Saved<Config>;
  changedFields: string[];
  faults: Fault[];
  warnings: Problem[];
}

export function isReal({ action }: Change<unknown>): boolean {
  return action !== 'unchanged';
}

export type Changes = ReturnType<typeof workOutChanges>;

type Report = (field: string, message: string, code?: ErrorCode) => void;

/** A kind's own rules. Returns the item as it would be stored. */
type Rules<Config> = (config: Config, current: Saved<Config> | undefined, report: Report) => Config;

/** What the edits would do to the stored configuration, and all that is wrong with them. */
export function workOutChanges(snapshot: Snapshot, edits: Edits, actor: Actor, demo: boolean) {
  function compare<Config extends { name: string }>(
    kind: Kind,
    items: Edit<Config>[] = [],
    stored: Saved<Config>[],
    rules: Rules<Config>,
  ): Change<Config>[] {
    const byName = new Map(stored.map((saved) => [saved.config.name, saved]));
    const seen = new Set<string>();
    return items.map((edit) => {
      const faults: Fault[] = [];
      const report: Report = (field, message, code = 'invalid_input') =>
        faults.push({ path: [...edit.path, field], message, code });

      const { name } = edit.config;
      const { replaces = byName.has(name) ? name : null } = edit;
      const current =
        replaces === null ? undefined : (byName.get(replaces) ?? notFound(kind, replaces));
      const holder = byName.get(name);
      if (seen.has(name)) report('name', `An earlier ${kind} here is also named "${name}".`);
      else if (holder && (holder !== current || (demo && !holder.demo))) {
        report('name', `There is already a ${kind} named "${name}".`, 'conflict');
      }
      seen.add(name);

      const config = rules(edit.config, current, report);
      const changedFields = current ? differences(current.config, config) : [];
      const action = !current ? 'created' : changedFields.length > 0 ? 'updated' : 'unchanged';
      if (action !== 'unchanged') {
        requireRole(actor, kind === 'share' ? 'operator' : 'admin', `save the ${kind} "${name}"`);
      }
      return { ...edit, kind, config, action, current, changedFields, faults, warnings: [] };
    });
  }

  const connections = resulting(snapshot.connections, edits.connections);
  const queues = resulting(snapshot.queues, edits.queues);

  return {
    connections: compare(
      'connection',
      edits.connections,
      snapshot.connections,
      (edited, current, report) => {
        // Even one that changes nothing, or "unchanged" would confirm a guess at it.
        if (Object.keys(splitSecrets(edited).secrets).length > 0) {
          requireRole(actor, 'admin', `give a secret for the connection "${edited.name}"`);
        }
        const config = completeConnection(edited, current?.config, report);
        // The demo's servers may come back on other ports with the same data.
        if (current)
          checkConnectionEdit(config, demo ? { ...current, busy: undefined } : current, report);
        return config;
      },
    ),
    queues: compare('queue', edits.queues, snapshot.queues, (config, current, report) => {
      const target = follow(connections, 'connection', 'target', config.target, report);
      if (target && !isWritable(target)) {
        report(
          'target',
          `Shareline cannot write to "${target.name}". Choose a PostgreSQL connection.`,
        );
      }
      holdStill(['target'], config, current, report);
      return config;
    }),
    shares: compare('share', edits.shares, snapshot.shares, (config, current, report) => {
      follow(connections, 'connection', 'source', config.source, report);
      follow(queues, 'queue', 'queue', config.queue, report);
      holdStill(['source', 'queue'], config, current, report);
      return config;
    }),
  };
}

function differences(before: object, after: object): string[] {
  const [was, is] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  const fields = new Set([...was.keys(), ...is.keys()]);
  return [...fields].filter((field) => !isDeepStrictEqual(was.get(field), is.get(field)));
}

/** The items that there would be afterwards, by name. */
function resulting<Config extends { name: string }>(
  stored: Saved<Config>[],
  edits: Edit<Config>[] = [],
) {
  return new Map([...stored, ...edits].map(({ config }) => [config.name, config]));
}

function follow<Config>(
  items: Map<string, Config>,
  kind: Kind,
  field: string,
  name: string,
  report: Report,
) {
  if (!items.has(name)) {
    const hint = didYouMean(name, [...items.keys()]) ?? 'Add it, or name another.';
    report(field, `There is no ${kind} named "${name}". ${hint}`);
  }
  return items.get(name);
}

/** A run whose ends moved midway would report a whole copy that is in neither place. */
function holdStill<Config>(
  fields: (keyof Config & string)[],
  config: Config,
  current: Pick<Saved<Config>, 'config' | 'busy'> | undefined,
  report: Report,
): void {
  if (!current?.busy) return;
  for (const field of fields.filter((name) => config[name] !== current.config[name])) {
    const message = `"${field}" cannot change while ${current.busy}. Let the run finish, or cancel it.`;
    report(field, message, 'conflict');
  }
}

function checkConnectionEdit(
  config: ConnectionConfig,
  current: Saved<ConnectionConfig>,
  report: Report,
) {
  if (config.type !== current.config.type) {
    report(
      'type',
      `"${current.config.name}" is a ${current.config.type} connection, and its type cannot change. Add one with another name.`,
    );
  } else if (config.url) {
    const place = (of: ConnectionConfig) => ({
      url: addressOf(of),
      schema: of.type === 'postgres' ? of.schema : undefined,
    });
    holdStill(
      ['url', 'schema'],
      place(config),
      { ...current, config: place(current.config) },
      report,
    );
  }
}
