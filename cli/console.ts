import { createServer } from 'node:http';
import next from 'next';
import { installed } from '@/engine/installation';

// The console's process, which `shareline up` starts.
const hostname = process.env.SHARELINE_HOST;
const port = Number(process.env.SHARELINE_PORT);
const server = createServer((request, response) => void handle(request, response));
const app = next({
  dir: installed(),
  dev: process.env.NODE_ENV === 'development',
  hostname,
  port,
  httpServer: server,
});
const handle = app.getRequestHandler();

await app.prepare();
server.listen(port, hostname);
