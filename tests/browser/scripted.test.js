// The example as it starts with no settings.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:http';
import { test } from 'node:test';
import { serve, withChat } from './harness.js';

async function lastAnswer(page) {
  const reply = await page.locator('.assistant').last().textContent();
  return JSON.parse(reply.split('\n')[1]).answer;
}

test('a custom card is drawn while it streams, and answered', (t) =>
  withChat(t, {}, async ({ page, say, enter, card }) => {
    assert.match(await page.locator('#model').textContent(), /^Scripted model/);
    await page.evaluate(() => {
      window.drafts = [];
      new MutationObserver(() => drafts.push(document.querySelector('.draft')?.textContent ?? ''))
        .observe(document.body, { childList: true, subtree: true });
    });
    await say('Compare the plans');
    const drafts = await page.evaluate(() => window.drafts);
    assert.ok(drafts.some((text) => text.includes('Solo') && !text.includes('Scale')), 'no half-drawn card');
    assert.equal(await page.locator('.draft').count(), 0);

    const choose = card('pricing-table').getByRole('button', { name: 'Choose Team' });
    await enter(choose);
    assert.deepEqual(await lastAnswer(page), { plan: 'Team' });
    assert.ok(await choose.isDisabled());
  }));

test('choice, tasks, form and confirm take answers and show refusals', (t) =>
  withChat(t, {}, async ({ page, say, tabTo, type, enter, card }) => {
    const status = (name) => card(name).getByRole('status').textContent();
    const toggle = async (target) => {
      await tabTo(target);
      await page.keyboard.press('Space');
    };
    await say('Deploy my app');

    await type(card('choice').getByLabel('Your own answer'), 'Oslo');
    await enter();
    assert.match(JSON.stringify(await lastAnswer(page)), /Oslo/);

    await toggle(card('tasks').getByLabel('Migrate'));
    await toggle(card('tasks').getByLabel('Tell the team'));
    await enter(card('tasks').getByRole('button'));
    assert.match(await status('tasks'), /^Refused/);
    await toggle(card('tasks').getByLabel('Tell the team'));
    await enter(card('tasks').getByRole('button'));
    assert.deepEqual(await lastAnswer(page), { selected: ['test', 'migrate'] });

    await type(card('form').getByLabel('Name'), 'web-shop');
    await type(card('form').getByLabel('Replicas'), '30');
    await enter();
    assert.match(await status('form'), /^Refused.*replicas/s);
    await page.keyboard.press('Backspace');
    await enter();
    assert.match(JSON.stringify(await lastAnswer(page)), /"name":"web-shop","replicas":3,"size":"small","public":false/);

    await enter(card('confirm').getByRole('button', { name: 'Dismiss' }));
    await enter(card('confirm').getByRole('button', { name: 'Reopen' }));
    await enter(card('confirm').getByRole('button', { name: 'Not yet' }));
    assert.equal((await lastAnswer(page)).action, 'wait');
    assert.match(await status('confirm'), /Answered/);
  }));

test('an artifact runs in a sandbox, and an embed loads on a click', (t) =>
  withChat(t, {}, async ({ page, say, enter, card }) => {
    await say('Build a page');
    const artifact = card('artifact').frameLocator('iframe').frameLocator('iframe');
    await artifact.getByRole('button', { name: 'Count: 0' }).press('Enter');
    await artifact.getByRole('button', { name: 'Count: 1' }).waitFor();
    assert.equal(await artifact.locator('body').evaluate(() => window.origin), 'null');

    assert.equal(await card('embed').locator('iframe').count(), 0);
    // Answered inside the browser, so nothing leaves it.
    await page.route('https://www.youtube-nocookie.com/embed/aqz-KE-bpKQ?start=0', (route) =>
      route.fulfill({ contentType: 'text/html', body: 'A stand-in player' }));
    await enter(card('embed').getByRole('button', { name: /^Load player/ }));
    await card('embed').frameLocator('iframe').getByText('A stand-in player').waitFor();
  }));

test('an invalid card is corrected', (t) =>
  withChat(t, {}, async ({ page, say, card }) => {
    await say('Compare the plans');
    await say('Make a mistake');
    assert.match(await page.locator('.notice').textContent(), /^Invalid card.*url/s);
    assert.equal(await card('link').getByRole('link').getAttribute('href'), 'https://doc.rust-lang.org/book/');
    if (process.env.CHAT_SCREENSHOT) await page.screenshot({ path: process.env.CHAT_SCREENSHOT });
  }));

test('the server refuses other sites, large requests and unknown chats', async (t) => {
  const origin = await serve(t);
  const status = async (path, headers, body) => {
    const options = { method: 'POST', headers: { 'content-type': 'application/json', ...headers } };
    const [response] = await once(request(origin + path, options).end(JSON.stringify(body)), 'response');
    return response.resume().statusCode;
  };
  assert.equal(await status('/chats', { origin }), 200);
  assert.equal(await status('/chats', { origin: 'https://other.invalid' }), 403);
  assert.equal(await status('/chats', { origin: 'null' }), 403);
  assert.equal(await status('/chats', { host: 'other.invalid' }), 403);
  assert.equal(await status('/chats/0', {}, { say: 'hello' }), 404);
  assert.equal(await status('/chats/0', {}, { say: 'a'.repeat(66_000) }), 413);
  assert.match((await fetch(origin)).headers.get('content-security-policy'), /^default-src 'none'/);
});
