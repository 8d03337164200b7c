// Starts the example and a browser, and works the page with the keyboard alone.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { after } from 'node:test';
import { chromium } from 'playwright-core';

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  // No name resolves, so even a request that the tests miss goes nowhere.
  args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
});
after(() => browser.close());

export async function serve(t, env = {}) {
  const server = spawn(process.env.CHAT_BINARY, { env: { PORT: '0', ...env }, stdio: ['ignore', 'pipe', 'inherit'] });
  t.after(() => server.kill());
  for await (const line of createInterface(server.stdout)) {
    if (line.startsWith('Open ')) return line.slice('Open '.length);
  }
  assert.fail('the example printed no address');
}

/** Runs `steps` on a new page, then fails if it threw an error or asked any other server. */
export async function withChat(t, env, steps) {
  const origin = await serve(t, env);
  const context = await browser.newContext({ viewport: { width: 820, height: 860 } });
  t.after(() => context.close());
  const problems = [];
  await context.route((url) => url.origin !== origin, (route) => {
    problems.push(`request to ${route.request().url()}`);
    return route.abort();
  });
  const page = await context.newPage();
  page.on('pageerror', (error) => problems.push(error.message));
  await page.goto(origin);
  await page.locator('#model:not(:empty)').waitFor();

  const idle = () => page.locator('#log[aria-busy=false]').waitFor();
  const tabTo = async (target) => {
    await target.waitFor();
    const isBehind = await target.evaluate((node) => node.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING);
    for (let presses = 0; presses < 40; presses++) {
      if (await target.evaluate((node) => node === document.activeElement)) return;
      await page.keyboard.press(isBehind ? 'Shift+Tab' : 'Tab');
    }
    assert.fail(`Tab does not reach ${target}`);
  };
  const type = async (target, text) => {
    await tabTo(target);
    await page.keyboard.type(text);
  };
  const enter = async (target) => {
    if (target) await tabTo(target);
    await page.keyboard.press('Enter');
    await idle();
  };
  const say = async (text) => {
    await type(page.getByLabel('Message'), text);
    await enter();
  };
  const card = (name) => page.getByRole('region', { name: `${name} card` });
  await steps({ page, idle, tabTo, type, enter, say, card });
  assert.deepEqual(problems, []);
}
