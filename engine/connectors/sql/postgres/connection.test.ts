import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readRows } from '@/testing/connector-contract';
import { connect, usePostgres } from '@/testing/postgres';

const database = usePostgres();
const outcomes = async (connector) => (await connector.test()).map(({ outcome }) => outcome);

function urlWith(parts) {
  return Object.assign(new URL(database.url), parts).href;
}

/** Stands in front of the real server. `accept` gets each client, and a way to pass it on. */
async function proxy(accept) {
  const { hostname, port } = new URL(database.url);
  const sockets = [];
  const server = net.createServer((socket) => {
    sockets.push(socket.on('error', () => {}));
    accept(socket, (client) => {
      const upstream = net.connect(Number(port), hostname);
      sockets.push(upstream.on('error', () => {}));
      client
        .on('error', () => {})
        .pipe(upstream)
        .pipe(client);
      return upstream;
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(stop);
  return { port: server.address().port, stop };
}

describe('the connection test', () => {
  it('writes for real, and leaves nothing behind', async () => {
    expect((await database.connector.test()).at(-1)).toMatchObject({
      name: 'write',
      outcome: 'passed',
    });
    expect(await database.connector.source.listTables()).toEqual([]);
  });

  it('warns that an account can only read', async () => {
    const reader = await database.account('CREATE TABLE seen (); GRANT SELECT ON seen TO $role');
    expect(await outcomes(reader)).toEqual([
      'passed',
      'passed',
      'passed',
      'passed',
      'skipped',
      'warning',
    ]);
  });

  it('names the step that fails and a remedy, but never the password', async () => {
    const closed = await proxy(() => {});
    closed.stop();
    for (const [step, url, settings] of [
      ['reach', urlWith({ port: closed.port, password: 'hunter2' })],
      ['sign-in', urlWith({ username: 'nobody', password: 'hunter2' })],
      ['sign-in', urlWith({ pathname: '/nowhere' })],
      ['dictionary', database.url, { schema: 'nowhere' }],
    ]) {
      const connector = database.open(url, settings);
      const steps = await connector.test();
      expect(steps.filter(({ outcome }) => outcome === 'failed')).toEqual([
        expect.objectContaining({ name: step, remedy: expect.any(String) }),
      ]);
      expect(JSON.stringify([steps, connector.address])).not.toContain('hunter2');
    }
  });
});

describe('connecting', () => {
  it.each(['mysql://u:p@localhost/d', 'postgres://u:12#34@localhost/d', 'localhost', ''])(
    'refuses the URL %j',
    (url) => expect(() => connect(url)).toThrow('not a PostgreSQL address'),
  );

  it('gives one location to a table, however it is reached', async () => {
    const { port } = await proxy((socket, pass) => pass(socket));
    const others = [await database.account(), database.open(urlWith({ port }))];
    const { location } = await database.connector.target.locate('thing');
    for (const { target } of others) {
      expect((await target.locate('public."thing"')).location).toBe(location);
    }
    expect((await database.connector.target.locate('Thing')).location).not.toBe(location);
  });

  it('follows sslmode, and trusts the connection’s own CA', async () => {
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout -';
    const subject = '-subj /CN=test -addext subjectAltName=DNS:localhost';
    const pem = execFileSync('openssl', `${request} ${subject}`.split(' '), {
      stdio: 'pipe',
    }).toString();
    const caCertificate = pem.slice(pem.indexOf('-----BEGIN CERTIFICATE'));
    const secure = await proxy((socket, pass) =>
      socket.once('data', () => {
        socket.write('S');
        pass(new tls.TLSSocket(socket, { isServer: true, key: pem, cert: caCertificate }));
      }),
    );
    const plain = await proxy((socket, pass) =>
      socket.once('data', (first) =>
        first.length === 8 ? socket.end('N') : pass(socket).write(first),
      ),
    );
    const reach = async ({ port }, hostname, search, settings) =>
      (await outcomes(database.open(urlWith({ port, hostname, search }), settings)))[0];

    expect(await reach(secure, 'localhost', '', { caCertificate })).toBe('passed');
    expect(await reach(secure, '127.0.0.1', '', { caCertificate })).toBe('failed');
    expect(await reach(secure, '127.0.0.1', 'sslmode=verify-ca', { caCertificate })).toBe('passed');
    expect(await reach(secure, 'localhost', 'sslmode=verify-full')).toBe('failed');
    expect(await reach(secure, 'localhost', 'sslmode=require')).toBe('passed');
    expect(await reach(plain, 'localhost', 'sslmode=require')).toBe('failed');
    expect(await reach(plain, 'localhost', '')).toBe('passed');
  });

  it('rides out a connection cut in mid-page, and reports a server that stays away', async () => {
    await database.sql(`CREATE TABLE long AS SELECT id, repeat('x', 1000) body
      FROM generate_series(1, 1500) id; ALTER TABLE long ADD PRIMARY KEY (id)`);
    let cuts = 0;
    const flaky = await proxy((socket, pass) => {
      const upstream = pass(socket).on('data', () => {
        if (cuts > 0 || upstream.bytesRead < 200_000) return;
        cuts++;
        socket.resetAndDestroy();
      });
    });
    const { source } = database.open(urlWith({ port: flaky.port }));
    const selection = await database.all('long');
    expect(await readRows(source, selection)).toHaveLength(1500);
    expect(cuts).toBe(1);
    flaky.stop();
    await expect(source.count(selection)).rejects.toMatchObject({ code: 'unreachable' });
  });

  it('reads and writes at once through a single client', async () => {
    await database.sql(`CREATE TABLE here AS SELECT id FROM generate_series(1, 50) id;
      ALTER TABLE here ADD PRIMARY KEY (id)`);
    const { source, target } = database.open(database.url, { maxConcurrency: 1 });
    const selection = await database.all('here');
    const shape = { ...selection.table, name: 'there' };
    await target.prepare(shape);
    for await (const { batch } of source.read(selection, shape.columns, { pageSize: 10 })) {
      await target.write(shape, batch);
    }
    expect(await database.rows('there')).toEqual(await database.rows('here'));
  });
});
