// The chat example as it starts with no settings.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:http';
import { test } from 'node:test';
import { withChat } from './harness.js';
import { serve } from './server.js';

const record = (card) => card.locator('.kc-answer').innerText().then((text) => text.replace(/\s+/g, ' '));

test('a derived card is drawn while it streams, and shows its answer', (t) =>
  withChat(t, {}, async ({ page, say, pick, type, enter, card, audit }) => {
    await page.evaluate(() => {
      window.drafts = [];
      new MutationObserver(() => drafts.push(document.querySelector('[data-state=draft]')?.textContent ?? ''))
        .observe(document.body, { childList: true, subtree: true });
    });
    await say('Compare the plans');
    const drafts = await page.evaluate(() => window.drafts);
    assert.ok(drafts.some((text) => text.includes('Solo') && !text.includes('Scale')), 'no half-drawn card');
    await pick(card('pricing-table').getByLabel('Team'));
    await type(card('pricing-table').getByLabel('Seats'), '5');
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/chat.png` });
    await enter();
    assert.equal(await record(card('pricing-table')), 'Answered Plan Team Seats 5');
    await audit();
  }));

for (const javaScriptEnabled of [true, false]) {
  test(`a deploy asks one question at a time ${javaScriptEnabled ? 'with' : 'without'} JavaScript`, (t) =>
    withChat(t, {}, async ({ page, server, say, pick, type, enter, card, lastSaid }) => {
      const problems = async () => {
        const first = page.locator('.kc-problem').first();
        const isInView = () => first.evaluate((node) => {
          const { x, y, height } = node.getBoundingClientRect();
          return document.elementFromPoint(x + 2, y + height / 2) === node;
        });
        // A browser moves to an `autofocus` on its next frame.
        for (let tries = 0; !(await isInView()); tries++) {
          assert.ok(tries < 40, 'the problem is out of view');
          await page.waitForTimeout(50);
        }
        return page.locator('.kc-problem').allTextContents();
      };
      await say('Deploy my app');
      assert.equal(await page.locator('.kc-card').count(), 1);
      await enter(card('choice').getByRole('button'));
      assert.deepEqual(await problems(), ['Pick one']);
      await pick(card('choice').getByLabel('Virginia'));
      await enter(card('choice').getByRole('button'));
      assert.equal(await record(card('choice')), 'Answered Virginia');

      await pick(card('tasks').getByLabel('Migrate'));
      await pick(card('tasks').getByLabel('Tell the team'));
      await enter(card('tasks').getByRole('button'));
      assert.deepEqual(await problems(), ['Pick at most 2']);
      await pick(card('tasks').getByLabel('Tell the team'));
      await enter(card('tasks').getByRole('button'));
      assert.equal(await record(card('tasks')), 'Answered Run the tests Migrate the database');

      await type(card('form').getByLabel('Name'), 'Web Shop');
      await type(card('form').getByLabel('Replicas'), '30');
      await enter();
      assert.match((await problems()).join(), /^Check what you entered.*,Enter 8 or less$/);
      assert.equal(await card('form').getByLabel('Name').inputValue(), 'Web Shop');
      await type(card('form').getByLabel('Name'), 'shop');
      await type(card('form').getByLabel('Replicas'), '3');
      await enter();
      assert.equal(await record(card('form')), 'Answered Name shop Replicas 3 Size small Open to the internet No');

      assert.deepEqual(server.lines.slice(1), []);
      await enter(card('confirm').getByRole('button', { name: 'Deploy' }));
      assert.deepEqual([await record(card('confirm')), await lastSaid()], ['Answered Deploy', 'It is deployed.']);
      assert.deepEqual(server.lines.slice(1), ['Deployed your-app']);
    }, { javaScriptEnabled, viewport: { width: 420, height: 640 } }));
}

test('a card that is answered during a reply locks at once, and a message waits in sight', (t) =>
  withChat(t, {}, async ({ page, say, idle, card }) => {
    await say('Deploy my app');
    let release;
    const held = new Promise((resolve) => (release = resolve));
    await page.route(page.url(), (route) => held.then(() => route.continue()));
    await page.getByRole('button', { name: 'Compare the plans' }).click();
    await card('choice').getByLabel('Virginia').check();
    await card('choice').getByRole('button').click();
    await card('choice').getByText('Frankfurt').click({ force: true });
    assert.ok(await card('choice').locator('[value="1"]').last().isChecked());
    await page.getByLabel('Message').fill('Hello');
    await page.getByLabel('Message').press('Enter');
    assert.equal(await page.locator('.waiting').textContent(), 'Hello');
    release();
    await idle();
    assert.equal(await record(card('choice')), 'Answered Virginia');
  }));

test('a reopened card takes the focus itself, so Enter twice answers nothing', (t) =>
  withChat(t, {}, async ({ page, say, enter, card }) => {
    await say('Clean up');
    await enter(card('confirm').getByRole('button', { name: 'Dismiss' }));
    await enter(card('confirm').getByRole('button', { name: 'Reopen' }));
    await enter();
    assert.deepEqual(await page.evaluate(() => ({ ...document.activeElement.dataset })), { type: 'confirm', state: 'open', tone: 'warning' });
  }));

test('a long message and a lost connection each say what to do, and keep the text', (t) =>
  withChat(t, {}, async ({ page, context, enter }) => {
    const [box, notice] = [page.getByLabel('Message'), page.locator('#notice')];
    await box.fill('a'.repeat(12_000));
    await enter();
    assert.match(await notice.textContent(), /the message is over 10000 bytes/);
    assert.equal((await box.inputValue()).length, 12_000);
    await context.setOffline(true);
    await box.fill('Hello');
    await enter();
    assert.match(await notice.textContent(), /cannot be reached. Check your connection/);
    assert.deepEqual([await box.inputValue(), await page.locator('.user').count()], ['Hello', 0]);
  }));

test('a reload and a restart lose nothing', (t) =>
  withChat(t, {}, async ({ page, server, say, enter, card }) => {
    await say('Make a mistake');
    assert.equal(await card('link').getByRole('link').getAttribute('href'), 'https://doc.rust-lang.org/book/');
    await say('Ship it');
    const before = await page.locator('#log').innerText();
    await server.stop();
    const again = await serve(t, { KITN_CHAT_DATABASE: server.database, PORT: new URL(server.origin).port });
    await page.reload();
    assert.equal(await page.locator('#log').innerText(), before);
    await enter(card('confirm').getByRole('button', { name: 'Deploy' }));
    assert.deepEqual(again.lines.slice(1), ['Deployed your-app']);
  }));

test('an artifact runs in a sandbox, and an embed loads on a click', (t) =>
  withChat(t, {}, async ({ page, say, enter, card }) => {
    await say('Build a page');
    assert.equal(await page.locator('iframe').count(), 0);
    await enter(card('artifact').getByRole('button', { name: 'Run the preview' }));
    const artifact = card('artifact').frameLocator('iframe').frameLocator('iframe');
    await artifact.getByRole('button', { name: 'Count: 0' }).press('Enter');
    await artifact.getByRole('button', { name: 'Count: 1' }).waitFor();
    assert.equal(await artifact.locator('body').evaluate(() => window.origin), 'null');

    assert.equal(await card('embed').locator('iframe').count(), 0);
    // Answered inside the browser, so nothing leaves it.
    await page.route('https://www.youtube-nocookie.com/embed/aqz-KE-bpKQ?start=0', (route) =>
      route.fulfill({ contentType: 'text/html', body: 'A stand-in player' }));
    await enter(card('embed').getByRole('button', { name: /^Load from/ }));
    await card('embed').frameLocator('iframe').getByText('A stand-in player').waitFor();
  }));

test('two servers on one database get the same approval at once, and the tool runs once', async (t) => {
  const first = await serve(t);
  const servers = [first, await serve(t, { KITN_CHAT_DATABASE: first.database })];
  const post = ({ origin }, chat, input) =>
    fetch(`${origin}/chats/${chat}/updates`, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(input) })
      .then((response) => response.text()).then((text) => text.trim().split('\n').map((line) => JSON.parse(line)));
  const rounds = 30;
  let conflicts = 0;
  for (let chat = 0; chat < rounds; chat++) {
    const { card } = (await post(first, chat, { message: 'Ship it' })).find((line) => line.card);
    const event = { kind: 'action', cardId: card.id, action: 'approve' };
    const replies = await Promise.all(servers.map((server) => post(server, chat, { event })));
    conflicts += replies.flat().some((line) => line.error?.includes('changed somewhere else'));
  }
  await Promise.all(servers.map((server) => server.stop()));
  assert.equal(servers.flatMap((server) => server.lines).filter((line) => line.startsWith('Deployed')).length, rounds);
  assert.ok(conflicts > 0, 'the servers never raced');
  t.diagnostic(`they raced in ${conflicts} of ${rounds} rounds`);
});

test('the server refuses other sites and large requests', async (t) => {
  const { origin } = await serve(t);
  const status = async (headers, body = 'message=Hello') => {
    const options = { method: 'POST', headers: { 'content-type': 'application/x-www-form-urlencoded', ...headers } };
    const [response] = await once(request(`${origin}/chats/a`, options).on('error', () => {}).end(body), 'response');
    return response.resume().statusCode;
  };
  assert.equal(await status({ origin }), 303);
  assert.equal(await status({ origin: 'https://other.invalid' }), 403);
  assert.equal(await status({ origin: 'null' }), 403);
  assert.equal(await status({ host: 'other.invalid' }), 403);
  assert.equal(await status({}, 'a'.repeat((16 << 20) + 1)), 413);
  assert.match((await fetch(origin)).headers.get('content-security-policy'), /^default-src 'none'/);
});
