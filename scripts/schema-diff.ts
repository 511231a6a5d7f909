import { readdirSync, readFileSync } from 'node:fs';
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import pg from 'pg';
import { installed } from '@/engine/installation';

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
export async function sqlBetween(
  from: Schema | undefined,
  to: Schema,
  serverUrl: string,
): Promise<string> {
  // The engine asks a server for its version, though it compares the schemas alone.
  const pool = new pg.Pool({ connectionString: serverUrl });
  const engine = await bindings.SchemaEngine.new(
    { datamodels: to.map(({ path, content }) => [path, content]) },
    () => {},
    bindMigrationAwareSqlAdapterFactory(new PrismaPg(pool, { schema: 'public' })),
  );
  const { exitCode, stdout } = await engine.diff({
    from: from ? { tag: 'schemaDatamodel', files: from } : { tag: 'empty' },
    to: { tag: 'schemaDatamodel', files: to },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  await pool.end();
  return exitCode === 0 ? '' : (stdout ?? '');
}
