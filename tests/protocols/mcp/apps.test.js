import assert from 'node:assert/strict';
import test from 'node:test';
import { APPS, CONFIRM, PLANS, TASKS, VERSIONS, answersOf, statusOf, withClient } from './client.js';
import { mount, until } from './host.js';
import { serve } from './server.js';

const tick = (view, ...labels) => labels.forEach((label) => view.find('label', label).querySelector('input').click());
const seats = (view) => view.find('.kc-number');

const CARDS = [
  {
    name: 'kai_tasks',
    args: TASKS,
    spoil: (view) => tick(view, 'Test', 'Migrate', 'Notify'),
    problem: /Pick at most 2/,
    mend: (view) => tick(view, 'Migrate'),
    button: 'Confirm',
    answer: { selected: ['test', 'notify'] },
  },
  {
    name: 'kai_pricing-table',
    args: PLANS,
    spoil: (view) => (tick(view, 'Team'), (seats(view).value = '99')),
    problem: /Enter 50 or less/,
    mend: (view) => (assert.equal(seats(view).value, '99'), (seats(view).value = '5')),
    button: 'Submit',
    answer: { plan: 'Team', seats: 5 },
  },
];

for (const version of VERSIONS) {
  for (const { name, args, spoil, problem, mend, button, answer } of CARDS) {
    test(`${version}: ${name} streams, refuses an answer, takes one, and is so after a restart`, async (t) => {
      const server = await serve(t);
      const result = await withClient(server, version, APPS, async (client, { faults }) => {
        const [view, drafts] = [await mount(client, faults, name), new Set()];
        await view.stream(args, 8, () => {
          assert.equal(view.state(), 'draft');
          assert.equal(view.find('form'), undefined);
          drafts.add(view.text());
        });
        assert.ok(drafts.size >= 3, 'the draft grew');
        assert.match(view.text(), /Notify|Previews/);

        const result = await view.call(args);
        assert.equal(statusOf(result).status, 'awaiting_user');
        assert.deepEqual(result.structuredContent.data, args);
        assert.equal(view.state(), 'open');
        assert.equal(view.find('main b'), undefined);

        spoil(view);
        await view.press(button);
        assert.match(view.text(), problem);
        assert.match(view.document.activeElement.closest('.kc-field').textContent, problem);
        assert.deepEqual(view.heard.messages, []);

        mend(view);
        await view.press(button);
        assert.equal(view.state(), 'answered');
        const { type, id } = result.structuredContent;
        assert.deepEqual(view.heard.messages, [{ status: 'answered', answer, card_type: type, card_id: id }]);
        assert.deepEqual(await view.bridge.teardownResource({}), {});
        return result;
      });
      assert.equal(await answersOf(server), 1);

      const restarted = await serve(t, { KITN_CHAT_DATABASE: server.database });
      await withClient(restarted, version, APPS, async (client, { faults }) => {
        const view = await mount(client, faults, name);
        await view.show(result);
        assert.equal(view.state(), 'answered');
        assert.deepEqual(view.heard.messages, []);
      });
    });
  }
}

const viewTest = (title, work) =>
  test(title, async (t) => {
    const server = await serve(t);
    await withClient(server, VERSIONS[0], APPS, (client, { faults }) => work((...rest) => mount(client, faults, ...rest), client));
  });
const isAnswer = (message) => message.params?.name === 'answer_card';

viewTest('the view follows the theme, reports its size and opens links through the host', async (open) => {
  const view = await open('kai_link');
  const variable = (name) => view.document.documentElement.style.getPropertyValue(name);
  assert.equal(variable('--kc-scheme'), 'dark');
  await view.bridge.sendHostContextChange({ theme: 'light' });
  assert.equal(variable('--kc-scheme'), 'light');
  view.dispatch({ jsonrpc: '2.0', method: 'ui/notifications/host-context-changed', params: { theme: 'dark' } }, {});
  assert.equal(variable('--kc-scheme'), 'light', 'only the parent is heard');

  await view.call({ url: 'https://example.com/a', title: 'A page' });
  await view.resize(120.5);
  assert.equal(view.heard.sizes.at(-1), 121);
  view.find('a').click();
  await view.settled();
  assert.deepEqual(view.heard.links, ['https://example.com/a']);
});

viewTest('an invalid call gets its correction, and its draft is withdrawn', async (open) => {
  const [view, args] = [await open('kai_link'), { url: 'javascript:alert(1)', title: '<img src=x> and more words' }];
  await view.stream(args, 4, () => assert.equal(view.find('main a, main img'), undefined));
  const result = await view.call(args);
  assert.ok(result.isError);
  assert.match(result.content[0].text, /Fix these issues/);
  assert.equal(view.state(), undefined);
  assert.match(view.text(), /could not be shown/);
});

viewTest('a cancelled call withdraws its draft', async (open) => {
  const view = await open('kai_confirm');
  await view.stream(CONFIRM, 30);
  await view.bridge.sendToolCancelled({});
  assert.equal(view.state(), undefined);
  assert.match(view.text(), /cancelled/);
});

viewTest('a result without its _meta is drawn from the record', async (open, client) => {
  const view = await open('kai_confirm');
  await view.show({ ...(await client.callTool({ name: 'kai_confirm', arguments: CONFIRM })), _meta: undefined });
  assert.equal(view.state(), 'open');
});

viewTest('the card is locked while an answer is in flight, and teardown waits for it', async (open) => {
  let release;
  const view = await open('kai_confirm', { intercept: (message, deliver) => (isAnswer(message) ? (release = deliver) : deliver()) });
  await view.call(CONFIRM);
  ['Pay', 'Pay', 'No'].forEach((label) => view.find('button', label).click());
  assert.ok(view.find('main').hasAttribute('inert'));
  await until(() => release);
  const teardown = view.bridge.teardownResource({});
  release();
  await teardown;
  assert.deepEqual(view.heard.calls, ['read_card', 'answer_card']);
  assert.deepEqual(view.heard.messages.map((it) => it.answer.action), ['pay']);
});

viewTest('a lost reply is shown, and trying again wakes the model', async (open, client) => {
  let isLost = true;
  async function intercept(message, deliver, transport) {
    if (!isAnswer(message) || !isLost) return deliver();
    isLost = false;
    await client.callTool(message.params);
    transport.send({ jsonrpc: '2.0', id: message.id, error: { code: -32603, message: 'connection lost' } });
  }
  const view = await open('kai_confirm', { intercept });
  await view.call(CONFIRM);
  await view.press('Pay');
  assert.match(view.text(), /That did not work: connection lost/);
  await view.press('Pay');
  assert.doesNotMatch(view.text(), /did not work/);
  assert.equal(view.heard.messages.length, 1);
});

viewTest('a second view of an answered card does not wake the model again', async (open) => {
  const [first, second] = [await open('kai_confirm'), await open('kai_confirm')];
  await second.show(await first.call(CONFIRM));
  await first.press('Pay');
  await second.press('Pay');
  assert.equal(second.state(), 'answered');
  assert.deepEqual(second.heard.messages, []);
});

viewTest('a dismissal only informs the model, and a refused message is shown', async (open) => {
  const refuse = ({ id }, transport) => transport.send({ jsonrpc: '2.0', id, result: { isError: true } });
  const intercept = (message, deliver, transport) => (message.method === 'ui/message' ? refuse(message, transport) : deliver());
  const view = await open('kai_confirm', { intercept });
  await view.call(CONFIRM);
  for (const label of ['Dismiss', 'Reopen', 'Pay']) await view.press(label);
  assert.deepEqual(view.heard.context.map((it) => it.status), ['dismissed', 'awaiting_user', 'answered']);
  assert.match(view.text(), /saved, but the assistant was not told/);
});

test('two servers on one database get each answer at once, and one acts on it', async (t) => {
  const first = await serve(t);
  const second = await serve(t, { KITN_CHAT_DATABASE: first.database });
  await withClient(first, VERSIONS[1], APPS, (one) =>
    withClient(second, VERSIONS[1], APPS, async (other) => {
      for (let round = 0; round < 20; round++) {
        const { id } = (await one.callTool({ name: 'kai_confirm', arguments: CONFIRM })).structuredContent;
        const fields = [['card', id], ['revision', '1'], ['press', '0']];
        const results = await Promise.all([one, other].map((it) => it.callTool({ name: 'answer_card', arguments: { fields } })));
        assert.equal(results.filter((it) => it.structuredContent.message).length, 1);
      }
    }),
  );
  assert.equal((await answersOf(first)) + (await answersOf(second)), 20);
});
