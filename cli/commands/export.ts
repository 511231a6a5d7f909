import { findServer, type ServerOptions } from '@/cli/server';

export async function exportConfig(options: ServerOptions): Promise<void> {
  const { yaml } = await findServer(options)('GET /config/export');
  process.stdout.write(yaml);
}
