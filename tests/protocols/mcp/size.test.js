import assert from 'node:assert/strict';
import test from 'node:test';
import { APPS, VERSIONS, withClient } from './client.js';
import { mount } from './host.js';
import { serve } from './server.js';

const many = (length, make) => Array.from({ length }, (_, at) => make(at));
const CARDS = [
  ['prose', 'kai_confirm', { actions: [{ id: 'ok', label: 'OK' }], body: 'The quick brown fox jumps. '.repeat(3700) }],
  ['markup', 'kai_artifact', { files: [{ path: 'a.html', type: 'html', code: '<li class="row"><a href="#top">Item</a></li>\n'.repeat(2000) }] }],
  ['short tasks', 'kai_tasks', { tasks: many(2950, (at) => ({ id: `t${at}`, label: `Task ${at}` })) }],
  ['bare fields', 'kai_form', { type: 'object', properties: Object.fromEntries(many(4100, (at) => [`f${at}`, { type: 'string' }])) }],
];

for (const [kind, name, args] of CARDS) {
  test(`streaming 100 KB of ${kind} sends at most ten times that`, async (t) => {
    await withClient(await serve(t), VERSIONS[0], APPS, async (client, { faults, wire }) => {
      const [view, size] = [await mount(client, faults, name), JSON.stringify(args).length];
      assert.ok(size > 99_000, `it has ${size} bytes`);
      wire.bytes = 0;
      await view.stream(args, 100);
      const [drafts, count] = [wire.bytes, view.heard.calls.length];
      assert.equal(view.state(), 'draft');
      assert.ok(!(await view.call(args)).isError);
      assert.notEqual(view.state(), 'draft');
      t.diagnostic(`${size} bytes: ${count} draft calls of ${drafts}, ${wire.bytes} in all, ${(wire.bytes / size).toFixed(1)} times`);
      assert.ok(wire.bytes <= 10 * size);
    });
  });
}
