import { expect, test } from 'vitest';
import { basic, openSandbox } from '@/testing/sandbox';

/** A sandbox, and a way to run a function's body in it as a Scripted REST operation. */
async function openScripts() {
  const sandbox = await openSandbox({ incidents: 3 });
  const { data } = sandbox;
  const api = data.insert('sys_ws_definition', { namespace: 'test', service_id: 'api' });
  const operation = data.insert('sys_ws_operation', {
    web_service_definition: api.sys_id,
    http_method: 'GET',
    relative_path: '/run/{word}',
  });
  async function run(body, as = 'sync') {
    const operation_script = `response.setBody((function () { ${body} })());`;
    data.update('sys_ws_operation', operation.sys_id, { operation_script });
    const headers = basic(sandbox.credentials[as]);
    const { result, error } = await (
      await fetch(`${sandbox.url}/api/test/api/run/a%20b?x=1`, { headers })
    ).json();
    return error ? `${error.message}: ${error.detail}` : result;
  }
  return { ...sandbox, run };
}

test('an operation gets its request, its user and the script includes', async () => {
  const { run, data } = await openScripts();
  data.insert('sys_script_include', { name: 'Greeting', script: 'var Greeting = "Hello";' });
  const body =
    "return [Greeting, request.pathParams.word, request.queryParams.x, gs.hasRole('any')];";
  expect(await run(body)).toEqual(['Hello', 'a b', ['1'], false]);
  expect((await run(body, 'admin')).at(-1)).toBe(true);
});

test.each([
  ['new GlideEmailOutbound();', /GlideEmailOutbound is not defined/],
  ["gs.eventQueue('x');", /no GlideSystem.eventQueue/],
  ["new GlideRecord('task').updateMultiple();", /no GlideRecord.updateMultiple/],
  ['let later = 1;', /SyntaxError/],
  ['return process.pid;', /process is not defined/],
])('what an instance or the sandbox lacks fails by name: %s', async (body, message) => {
  expect(await (await openScripts()).run(body)).toMatch(message);
});

test('GlideRecord has its quirks', async () => {
  const { run, data } = await openScripts();
  data.hideRows('incident', () => true);
  data.insert('incident', { sys_id: 'one', cause: 'Kept', description: 'Gone' });
  const result = await run(`
    var all = new GlideRecord('incident');
    all.addQuery('no_such_field', 'x');
    all.query();
    var task = new GlideRecord('task');
    task.get('one');
    var one = new GlideRecord('incident');
    one.get('one');
    one.setValue('cause', null);
    one.setValue('description', 'NULL');
    one.setValue('sys_updated_by', 'nobody');
    one.update();
    return [all.getRowCount(), task.getValue('cause'), task.getRecordClassName(),
      one.getValue('active'), String(one.cause), one.getValue('description'), one.getValue('sys_updated_by')];`);
  expect(result).toEqual([4, null, 'incident', '1', 'Kept', null, 'sync']);
  expect(data.query('sys_audit', 'documentkey=one')).toMatchObject([{ fieldname: 'description' }]);
});

test('a delete cascades, clears or is restricted, as the dictionary says', async () => {
  const { data, call } = await openSandbox({ incidents: 3 });
  const to = (cascade) => ({ type: 'reference', reference: 'task', cascade });
  data.defineTable({
    name: 'u_link',
    fields: {
      u_clear: to(undefined),
      u_delete: to('delete'),
      u_none: to('none'),
      u_restrict: to('restrict'),
    },
  });
  const { sys_id: id } = data.insert('incident', { comments: 'Stays' });
  data.attach('incident', id, { name: 'a', content: 'a' });
  for (const rule of ['clear', 'delete', 'none', 'restrict'])
    data.insert('u_link', { sys_id: rule, [`u_${rule}`]: id });
  const remove = async () => (await call(`table/incident/${id}`, {}, { method: 'DELETE' })).status;

  const before = data.snapshot();
  expect(await remove()).toBe(403);
  expect(data.snapshot()).toEqual(before);
  data.delete('u_link', 'restrict');
  expect(await remove()).toBe(204);
  expect(data.query('u_link')).toMatchObject([{ u_clear: '', sys_mod_count: '0' }, { u_none: id }]);
  expect(data.count('sys_attachment', `table_sys_id=${id}`)).toBe(0);
  expect(data.count('sys_journal_field', `element_id=${id}`)).toBe(1);
});
