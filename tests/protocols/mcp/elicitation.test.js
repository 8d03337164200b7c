import assert from 'node:assert/strict';
import test from 'node:test';
import { CONFIRM, PLANS, TASKS, VERSIONS, answersOf, statusOf, withClient } from './client.js';
import { serve } from './server.js';

const accept = (content) => ({ action: 'accept', content });
const formOf = (properties) => ({ type: 'object', title: 'Details', properties });

/** Calls a tool as a host whose user gives these replies. */
const ask = (server, version, name, args, replies) =>
  withClient(server, version, { elicitation: { form: {} } }, async (client) => {
    const asked = [];
    client.setRequestHandler('elicitation/create', async ({ params }) => replies[asked.push(params) - 1]);
    const result = await client.callTool({ name, arguments: args });
    assert.equal(asked.length, replies.length);
    return { asked, result, status: statusOf(result) };
  });

for (const version of VERSIONS) {
  test(`${version}: a built-in and a derived card are refused, asked again and answered`, async (t) => {
    const server = await serve(t);
    const tasks = await ask(server, version, 'kai_tasks', TASKS, [accept({ 'f-0': ['0', '1', '2'] }), accept({ 'f-0': ['0', '2'] })]);
    assert.equal(tasks.asked[1].message, 'Steps: Pick at most 2\n\nSteps');
    assert.deepEqual(tasks.status.answer, { selected: ['test', 'notify'] });

    const plans = await ask(server, version, 'kai_pricing-table', PLANS, [99, 5].map((seats) => accept({ 'f-0': '1', 'f-1': seats })));
    assert.match(plans.asked[0].message, /Team[^]*10 projects/);
    assert.match(plans.asked[1].message, /^Seats: Enter 50 or less/);
    assert.deepEqual(plans.asked[1].requestedSchema.properties, {
      'f-0': { type: 'string', title: 'Plan', default: '1', oneOf: [{ const: '0', title: 'Solo' }, { const: '1', title: 'Team' }] },
      'f-1': { type: 'integer', title: 'Seats', default: 99, minimum: 1, maximum: 50 },
    });
    assert.deepEqual(plans.status.answer, { plan: 'Team', seats: 5 });
    assert.deepEqual(plans.result.structuredContent.resolution.data, plans.status.answer);
    assert.equal(await answersOf(server), 2);
  });

  test(`${version}: a form keeps its order and its pattern`, async (t) => {
    const kinds = [{ pattern: '^[a-z]+$' }, { format: 'email' }, { format: 'time' }, { type: 'number', minimum: 0.5 }, { type: 'boolean' }, { enum: ['a', 'b'] }];
    const form = formOf(Object.fromEntries([...kinds, ...kinds].map((kind, at) => [`k${at}`, { type: 'string', ...kind }])));
    // The official schema of a reply has no fractions, although that of a request has.
    const { asked, status } = await ask(await serve(t), version, 'kai_form', form, [accept({ 'f-0': 'A1' }), accept({ 'f-0': 'ab', 'f-3': 2, 'f-4': true })]);
    assert.deepEqual(Object.keys(asked[0].requestedSchema.properties), Object.keys(form.properties).map((_, at) => `f-${at}`));
    assert.match(asked[1].message, /^K0: Check what you entered/);
    assert.match(JSON.stringify(status.answer), /"k0":"ab","k3":2,"k4":true/);
  });

  test(`${version}: declining, cancelling and three refusals each end the card`, async (t) => {
    const server = await serve(t);
    const endings = { declined: [{ action: 'decline' }], cancelled: [{ action: 'cancel' }], not_answered: Array(3).fill(accept({ press: '7' })) };
    for (const [ending, replies] of Object.entries(endings)) {
      const { status, result } = await ask(server, version, 'kai_confirm', CONFIRM, replies);
      assert.equal(status.status, ending);
      assert.equal(result.structuredContent.resolution.kind, 'expired');
    }
    assert.equal(await answersOf(server), 0);
  });

  test(`${version}: a password, rows and a card that asks nothing come as text`, async (t) => {
    const server = await serve(t);
    const cases = [
      ['kai_form', formOf({ key: { type: 'string', 'x-kai-widget': 'password' } }), /Do not ask for the secret/, /Key:/],
      ['kai_form', formOf({ tags: { type: 'array', items: { type: 'string' } } }), /will not check/, /Tags:/],
      ['kai_link', { url: 'https://example.com/', title: 'A page' }, /Give its text/, /A page <https:\/\/example.com\/>/],
    ];
    for (const [name, args, note, text] of cases) {
      const { status, result } = await ask(server, version, name, args, []);
      assert.match(status.note, note);
      assert.match(result.content[1].text, text);
    }
  });

  test(`${version}: a plain host gets text, and none of the view's tools`, async (t) => {
    const server = await serve(t);
    await withClient(server, version, {}, async (client) => {
      const { tools } = await client.listTools();
      assert.deepEqual(tools.map((tool) => tool.name.startsWith('kai_') && !tool._meta), Array(8).fill(true));
      assert.equal((await client.listResources()).resources.length, 8);
      const result = await client.callTool({ name: 'kai_confirm', arguments: CONFIRM });
      assert.equal(statusOf(result).status, 'not_drawn');
      assert.equal(result.content[1].text, 'Pay 900?\n[Pay] [No] [Dismiss]\n');
      const fields = [['card', result.structuredContent.id], ['revision', '1'], ['press', '0']];
      assert.ok((await client.callTool({ name: 'answer_card', arguments: { fields } })).isError);
    });
    assert.equal(await answersOf(server), 0);
  });
}

test('2025-11-25: a host that fails to ask gets text', async (t) => {
  await withClient(await serve(t), VERSIONS[0], { elicitation: {} }, async (client) => {
    client.setRequestHandler('elicitation/create', () => Promise.reject(new Error('no window')));
    assert.equal(statusOf(await client.callTool({ name: 'kai_confirm', arguments: CONFIRM })).status, 'not_drawn');
  });
});
