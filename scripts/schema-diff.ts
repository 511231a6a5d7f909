import { readdirSync, readFileSync } from 'node:fs';
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import { installed } from '@/engine/installation';
import { createDatabase } from '@/testing/databases';

export type Schema = bindings.SchemaContainer[];

// The package's own entry point imports its .wasm file as a module, which only bundlers can do.
const wasm = installed('node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm');
const { instance } = await WebAssembly.instantiate(readFileSync(wasm), {
  './schema_engine_bg.js': bindings as unknown as WebAssembly.ModuleImports,
});
bindings.__wbg_set_wasm(instance.exports);

export function readSchema(): Schema {
  return readdirSync(installed('prisma/schema')).map((path) => ({
    path,
    content: readFileSync(installed('prisma/schema', path), 'utf8'),
  }));
}

/** The SQL that leads from one schema (or from none) to another, or '' if they are the same. */
export async function sqlBetween(from: Schema | undefined, to: Schema): Promise<string> {
  // The engine asks a server for its version, though it compares the schemas alone.
  const server = { connectionString: await createDatabase(), allowExitOnIdle: true };
  const engine = await bindings.SchemaEngine.new(
    { datamodels: to.map(({ path, content }) => [path, content]) },
    () => {},
    bindMigrationAwareSqlAdapterFactory(new PrismaPg(server, { schema: 'public' })),
  );
  const { exitCode, stdout } = await engine.diff({
    from: from ? { tag: 'schemaDatamodel', files: from } : { tag: 'empty' },
    to: { tag: 'schemaDatamodel', files: to },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  return exitCode === 0 ? '' : (stdout ?? '');
}
