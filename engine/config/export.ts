import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'yaml';
import { z } from 'zod';
import type { Engine } from '@/engine/engine';
import {
  type ConnectionConfig,
  postgresConnectionSchema,
  serviceNowConnectionSchema,
} from './connection';
import { splitSecrets } from './credentials';
import { escapeVariables } from './file-variables';
import { queueSchema } from './queue';
import { shareSchema } from './share';
import { readSnapshot } from './snapshot';

const connectionSchemas = {
  servicenow: serviceNowConnectionSchema,
  postgres: postgresConnectionSchema,
};

/** Everything, as a file that changes nothing when it is applied here. */
export async function exportConfig({ db, vault }: Engine): Promise<string> {
  const snapshot = await db.$transaction((tx) => readSnapshot(tx, vault), {
    isolationLevel: 'RepeatableRead',
  });
  const variables = new Set<string>();

  function withReferences(config: ConnectionConfig) {
    const references = Object.keys(splitSecrets(config).secrets).map((field) => {
      const stem = variableName(config.name, field);
      let name = stem;
      // Two connections must never share a variable, or one would be sent the other's secret.
      for (let number = 2; variables.has(name); number++) name = `${stem}_${number}`;
      variables.add(name);
      return [field, `\${${name}:-}`] as const;
    });
    return {
      ...written(connectionSchemas[config.type], config),
      ...Object.fromEntries(references),
    };
  }

  const sections = {
    connections: snapshot.connections.map(({ config }) => withReferences(config)),
    queues: snapshot.queues.map(({ config }) => written(queueSchema, config)),
    shares: snapshot.shares.map(({ config }) => written(shareSchema, config)),
  };
  return stringify(sections, { lineWidth: 0, aliasDuplicateObjects: false });
}

function variableName(connection: string, field: string): string {
  return `${connection}_${field.replace(/[A-Z]/g, '_$&')}`
    .toUpperCase()
    .replace(/[^A-Z0-9]+/g, '_')
    .replace(/^\d/, '_$&');
}

/** The settings that differ from their defaults, in a form that reads back the same. */
function written({ shape }: { shape: z.ZodRawShape }, config: object) {
  const settings = Object.entries(config).filter(([field, value]) => {
    const schema = shape[field];
    return !(schema instanceof z.ZodDefault && isDeepStrictEqual(value, schema.parse(undefined)));
  });
  return Object.fromEntries(settings.map(([field, value]) => [field, escaped(value)]));
}

function escaped(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(escaped);
  return typeof value === 'string' ? escapeVariables(value) : value;
}
