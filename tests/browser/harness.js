// Starts a browser, and works a page with the keyboard alone.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { serve } from './server.js';

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  // No name resolves, so even a request that the tests miss goes nowhere.
  args: ['--disable-gpu', '--disable-quic', '--lang=en-US', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
});
after(() => browser.close());

/** Runs `steps` on a new page, then fails if it threw, broke its policy or asked any other server. */
export async function withPage(origin, options, steps) {
  const context = await browser.newContext({ viewport: { width: 820, height: 860 }, locale: 'en-US', timezoneId: 'UTC', ...options });
  const problems = [];
  await context.route((url) => url.origin !== origin, (route) => {
    problems.push(`request to ${route.request().url()}`);
    return route.abort();
  });
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => {
    if (/Content Security Policy/.test(message.text()) && message.location().url.startsWith(`${origin}/c`)) problems.push(message.text());
  });

  const tabTo = async (target) => {
    const node = await target.elementHandle();
    const where = () => node.evaluate((node) => {
      const now = document.activeElement;
      // Tab stops at one radio button of a group.
      if (now === node || (node.type === 'radio' && now.name === node.name)) return null;
      return node.compareDocumentPosition(now) & Node.DOCUMENT_POSITION_FOLLOWING ? 'Shift+Tab' : 'Tab';
    });
    for (let presses = 0, key; (key = await where()); presses++) {
      assert.ok(presses < 150, `Tab does not reach ${target}`);
      await page.keyboard.press(key);
    }
  };
  const pick = async (target) => {
    await tabTo(target);
    while (await target.evaluate((node) => node !== document.activeElement)) await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Space');
  };
  const type = async (target, text) => {
    await tabTo(target);
    await page.keyboard.press('Control+A');
    await page.keyboard.press('Backspace');
    await page.keyboard.type(text);
  };
  const audit = async () => {
    if (!(await page.evaluate('globalThis.axe !== undefined'))) await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => axe.run({ iframes: false, preload: false, resultTypes: ['violations'] }));
    assert.deepEqual(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)}`)), []);
  };
  try {
    await steps({ page, context, tabTo, pick, type, audit });
  } finally {
    await context.close();
  }
  assert.deepEqual(problems, []);
}

/** The same on the chat example. */
export async function withChat(t, env, steps, options = {}) {
  const server = await serve(t, env);
  await withPage(server.origin, options, async (tools) => {
    const { page, tabTo, type } = tools;
    await page.goto(server.origin);
    const idle = () => page.locator('#log[aria-busy=false]').waitFor({ state: 'attached' });
    const enter = async (target) => {
      if (target) await tabTo(target);
      const done = options.javaScriptEnabled === false && page.waitForEvent('load');
      await page.keyboard.press('Enter');
      await (done || idle());
    };
    const say = async (text) => {
      await type(page.getByLabel('Message'), text);
      await enter();
    };
    const card = (type) => page.locator(`.kc-card[data-type=${type}]`).last();
    await steps({ ...tools, server, idle, enter, say, card, lastSaid: () => page.locator('.assistant').last().textContent() });
  });
}
