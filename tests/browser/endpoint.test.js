// The example pointed at a mock endpoint.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { withChat } from './harness.js';
import { mock } from './mock.js';

const invalid = { cards: [['link', { url: 'javascript:alert(1)' }]] };
const confirm = { cards: [['confirm', { actions: [{ id: 'go', label: 'Go' }] }]] };

for (const [provider, path, header, value, correction] of [
  ['openai', '/v1/chat/completions', 'authorization', 'Bearer test-key', /"role":"tool".*error/],
  ['anthropic', '/v1/messages', 'x-api-key', 'test-key', /"is_error":true/],
]) {
  test(`${provider}: a correction, a card and its answer`, async (t) => {
    const { requests, env } = await mock(t, provider, [invalid, confirm, { text: 'Done.' }]);
    await withChat(t, { ...env, KITN_CHAT_API_KEY: 'test-key' }, async ({ page, say, enter, card }) => {
      assert.equal(await page.locator('header p').textContent(), 'Model: mock');
      await say('Hi');
      await enter(card('confirm').getByRole('button', { name: 'Go' }));
      assert.equal(await page.locator('.assistant').last().textContent(), 'Done.');
    });
    assert.equal(requests.length, 3);
    const [{ url, headers, body }] = requests;
    assert.deepEqual([url, headers[header], body.model, body.stream, body.tools.length], [path, value, 'mock', true, 9]);
    assert.match(JSON.stringify(requests[1].body.messages.at(-1)), correction);
    assert.match(JSON.stringify(requests[2].body.messages.at(-1)), /answered.*action.*go/);
  });
}

test('corrections stop, failures are shown, and no other key is sent', async (t) => {
  const replies = [invalid, invalid, invalid, { status: 429, text: 'slow down' }, { ...confirm, cut: -2 }];
  const { requests, env } = await mock(t, 'openai', replies);
  await withChat(t, { ...env, OPENAI_API_KEY: 'not-ours' }, async ({ page, say }) => {
    const notice = () => page.locator('#notice').textContent();
    await say('One');
    assert.match(await notice(), /still invalid after 2 retries/);
    assert.equal(requests.length, 3);
    await say('Two');
    assert.match(await notice(), /429.*slow down/);
    await say('Three');
    assert.match(await notice(), /^That did not work/);
    assert.equal(await page.locator('.kc-card').count(), 0);
  });
  assert.equal(requests[0].headers.authorization, undefined);
});

test('hostile text stays text, and an artifact is shut in', async (t) => {
  const markup = '<img src=x onerror="window.broken=1"><b>bold</b>';
  const replies = [];
  const { requests, env } = await mock(t, 'openai', replies);
  const elsewhere = env.KITN_CHAT_BASE_URL;
  const code = `<body><script>
    const reach = () => { try { top.broken = 1; return 'reached'; } catch { return 'denied'; } };
    fetch('${elsewhere}', { method: 'POST', body: '{}', mode: 'no-cors' })
      .then(() => 'sent', () => 'blocked').then((result) => document.body.append(reach() + ' ' + result));
  </script>`;
  replies.push({
    text: markup,
    cards: [
      ['confirm', { heading: markup, body: markup, actions: [{ id: 'a', label: markup }] }],
      ['link', { url: elsewhere, title: markup, image: elsewhere.replace('http', 'https') }],
      ['form', { type: 'object', properties: { ['__proto__']: { type: 'string', title: markup } } }],
      ['artifact', { files: [{ path: 'index.html', code }] }],
    ],
  });
  await withChat(t, env, async ({ page, say, card }) => {
    await say('Hi');
    assert.equal(await page.locator('.assistant').textContent(), markup);
    for (const name of ['confirm', 'link', 'form']) assert.ok((await card(name).textContent()).includes(markup), name);
    await card('artifact').getByRole('button', { name: 'Run the preview' }).click();
    await card('artifact').frameLocator('iframe').frameLocator('iframe').getByText('denied blocked').waitFor();
    assert.equal(await page.locator('#log :is(img, b, script)').count(), 0);
    assert.deepEqual(await page.evaluate(() => [window.broken, Object.keys(Object.prototype)]), [undefined, []]);
  });
  assert.equal(requests.length, 1);
});

test("the manual's snippet answers a card, and does not remount a form after its extra button", async (t) => {
  const form = { type: 'object', properties: { name: { type: 'string' } }, 'x-kai-actions': [{ id: 'help', label: 'Help' }] };
  const { env } = await mock(t, 'openai', [{ cards: [['form', form]] }, { text: 'Fine.' }]);
  await withChat(t, env, async ({ page }) => {
    const [, snippet] = /```js\n(.*?)```/s.exec(readFileSync('chat.md', 'utf8'));
    await page.evaluate(`(async () => {
      const element = document.body.appendChild(document.createElement('kai-cards'));
      window.mounts = [];
      Object.defineProperty(element, 'cards', { set: (cards) => mounts.push(cards) });
      ${snippet}
    })()`);
    const emit = async (detail) => {
      const replied = page.waitForResponse(/updates$/).then((response) => response.finished());
      await page.evaluate((detail) => document.querySelector('kai-cards')
        .dispatchEvent(new CustomEvent('kai-card', { detail: { ...detail, cardId: mounts[0][0].id } })), detail);
      await replied;
    };
    await emit({ kind: 'action', action: 'help' });
    await emit({ kind: 'submit', data: { name: 'Ada' } });
    await page.waitForFunction(() => mounts.at(-1)[0].resolution);
    assert.deepEqual(await page.evaluate(() => mounts.map(([card]) => card.resolution?.data ?? null)), [null, { name: 'Ada' }]);
  });
});
