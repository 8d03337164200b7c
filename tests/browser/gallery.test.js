// Every built-in card and every test shape, as `gallery.rs` draws them.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { after, test } from 'node:test';
import { withPage } from './harness.js';

const drawer = spawn(process.env.GALLERY_BINARY, { stdio: ['pipe', 'pipe', 'inherit'] });
const lines = createInterface(drawer.stdout)[Symbol.asyncIterator]();
const read = async () => JSON.parse((await lines.next()).value);
const draw = (name, body = '') => (drawer.stdin.write(`${name} ${body}\n`), read());
const { exhibits, files, policy, sandboxPolicy } = await read();
const names = Object.keys(exhibits);
const samples = names.filter((name) => !name.includes('-'));

files['/page.css'] = `:root { color-scheme: light dark } h1 { position: absolute; top: -99px } main { position: relative; margin: 0 }
  body { margin: 0; padding: 14px; background: var(--kc-sunken) } .kc-card { margin-bottom: 14px; break-inside: avoid }
  @media (min-width: 1000px) { .sheet { columns: 380px; column-gap: 14px } }`;
const types = { css: 'text/css', js: 'text/javascript' };
let recorded;

// `/cards/NAME` is one card. `/cards/A,B` is a sheet of them, and `NAME!BODY` is one after a post.
const server = createServer(async (request, response) => {
  const path = decodeURIComponent(request.url);
  response.setHeader('content-security-policy', path === '/sandbox' ? sandboxPolicy : policy);
  response.setHeader('content-type', `${types[path.split('.').at(-1)] ?? 'text/html'}; charset=utf-8`);
  if (!path.startsWith('/cards/')) return response.end(files[path]);
  const [posted, cards] = [await text(request), []];
  for (const [name, body = posted] of path.slice('/cards/'.length).split(',').map((it) => it.split('!'))) {
    const drawn = await draw(name, body);
    recorded = drawn.recorded;
    cards.push(drawn.html.replaceAll(/kc-[0-9a-f]{12,}/g, `$&-${cards.length}`));
  }
  response.end(`<!doctype html><html lang="en"><title>Cards</title><meta name="viewport" content="width=device-width">
    <link rel="icon" href="data:,"><link rel="stylesheet" href="/cards.css"><link rel="stylesheet" href="/page.css">
    <script defer src="/cards.js"></script><main><h1>Cards</h1><div class="${cards.length > 1 ? 'sheet' : ''}">${cards.join('')}</div></main>`);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
after(() => (server.close().closeAllConnections(), drawer.kill()));
const origin = `http://127.0.0.1:${server.address().port}`;
const sheet = (cards) => `${origin}/cards/${encodeURIComponent(cards.join())}`;
const posted = (name, entries) => `${name}!${new URLSearchParams([['card', 'id'], ['revision', '1'], ['press', '0'], ...entries])}`;
const asking = names.filter((name) => exhibits[name].answer);
const answered = (name) => posted(name, exhibits[name].answer[0]);

const NARROW = { viewport: { width: 360, height: 740 }, colorScheme: 'dark' };
const inTens = (list) => Array.from({ length: Math.ceil(list.length / 10) }, (_, at) => list.slice(at * 10, at * 10 + 10));

for (const [look, options] of [['wide and light', {}], ['narrow and dark', NARROW]]) {
  test(`${look}: axe-core finds nothing, and nothing sticks out`, () =>
    withPage(origin, options, async ({ page, audit }) => {
      const plain = names.filter((name) => !name.startsWith('markup-'));
      for (const cards of inTens([...plain, ...asking.map(answered), ...asking.map((name) => posted(name, []))])) {
        await page.goto(sheet(cards));
        assert.equal(await page.locator('.kc-card').count(), cards.length);
        await audit();
        const wide = await page.locator('.kc-card').evaluateAll((all) => all.map((card) => card.scrollWidth > card.clientWidth));
        assert.deepEqual(cards.filter((_, at) => wide[at]), []);
      }
    }));
}

test('markup in every string stays text', () =>
  withPage(origin, {}, async ({ page }) => {
    await page.goto(sheet(names.filter((name) => name.startsWith('markup-'))));
    assert.equal(await page.locator('x-injected, [onclick]').count(), 0);
    const texts = await page.locator('.kc-card').allTextContents();
    assert.ok(texts.slice(0, samples.length).every((text) => text.includes('<x-injected onclick="1">&amp;\'</p>')));
  }));

/** The keys that enter a value in one of Chromium's date and time boxes, in American English. */
function keysFor(value) {
  const [, year, month, day, hour, minute] = /^(?:(\d+)-(\d+)-(\d+))?T?(?:(\d+):(\d+))?/.exec(value);
  const date = year && `${month}${day}${year}`;
  const time = hour && `${String(hour % 12 || 12).padStart(2, '0')}${minute}${hour < 12 ? 'A' : 'P'}`;
  return [date, time].filter(Boolean);
}

async function answer({ page, tabTo, pick, type }, [entries, expected]) {
  const submit = async (button) => {
    await tabTo(button);
    await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
  };
  // Picking a variant or adding a row brings more controls, so the form is read again each time.
  for (const done = new Set(); ; ) {
    const controls = await page.locator('[name^=f]').evaluateAll((all) => all
      .filter((it) => !it.disabled && (it.type === 'hidden' ? it.parentNode : it).checkVisibility())
      .map(({ name, type, value, checked }, at, all) => ({ name, type, value, checked, nth: all.slice(0, at).filter((it) => it.name === name).length })));
    const control = controls.find(({ name, nth }) => !done.has(`${name} ${nth}`));
    if (!control) break;
    const { name, nth, value, checked } = control;
    const wanted = entries.filter((entry) => entry[0] === name).map((entry) => entry[1]);
    const target = page.locator(`[name=${name}]:enabled`).nth(nth);
    if (control.type === 'hidden' && value !== (wanted[0] ?? '0')) {
      await submit(page.locator(`button[value="${Number(value) < wanted[0] ? `add:${name}` : `remove:${name}-0`}"]`));
      continue;
    }
    done.add(`${name} ${nth}`);
    if (control.type === 'checkbox' || control.type === 'radio') {
      const should = wanted.includes(value) || (value === '' && !wanted.length);
      if (should !== checked && (should || control.type === 'checkbox')) await pick(target);
    } else if (control.type === 'select-one') {
      await tabTo(target);
      for (const key of ['Home', ...Array(Number(wanted[0] ?? -1) + 1).fill('ArrowDown')]) await page.keyboard.press(key);
    } else if (/^(date|time)/.test(control.type) && wanted[nth]) {
      await tabTo(target);
      for (const [at, keys] of keysFor(wanted[nth]).entries()) {
        if (at) await page.keyboard.press('Tab');
        await page.keyboard.type(keys);
      }
    } else if (control.type !== 'hidden' && value !== (wanted[nth] ?? '')) {
      await type(target, wanted[nth] ?? '');
    }
  }
  await submit(page.locator('.kc-buttons button').nth(expected.action === 'keep' ? 1 : 0));
  // One shape has a `HashSet`, which is written in any order.
  for (const { data } of [recorded ?? {}, expected]) data?.hashed?.sort();
  assert.deepEqual([recorded, await page.locator('.kc-problem').allTextContents()], [expected, []]);
  assert.equal(await page.locator('.kc-card[data-state=answered] :is(input, select, textarea, button)').count(), 0);
}

for (const javaScriptEnabled of [true, false]) {
  test(`each card is answered by keyboard ${javaScriptEnabled ? 'with' : 'without'} JavaScript`, (t) =>
    withPage(origin, { javaScriptEnabled }, async (tools) => {
      for (const name of asking) {
        await t.test(name, async () => {
          await tools.page.goto(sheet([name]));
          await answer(tools, exhibits[name].answer);
        });
      }
    }));
}

test('the script moves a slider with its box, and knows the offset on that date', () =>
  withPage(origin, { timezoneId: 'Europe/Oslo' }, async ({ page }) => {
    await page.goto(sheet(['widgets', 'ask-formats']));
    await page.locator('.kc-slider').fill('70');
    assert.equal(await page.getByLabel('Volume').inputValue(), '70');
    await page.getByLabel('Date time').fill('2030-07-01T12:00');
    assert.equal(await page.getByLabel('Offset from UTC').first().inputValue(), '+02:00');
  }));

test('a half-filled date is not posted as no date', () =>
  withPage(origin, { javaScriptEnabled: false }, async ({ page }) => {
    await page.goto(sheet(['ask-formats']));
    await page.getByLabel('Date time').pressSequentially('01312030');
    await page.getByRole('button', { name: 'Submit' }).click();
    assert.ok(await page.getByLabel('Date time').evaluate((box) => box === document.activeElement && box.validity.badInput));
  }));

if (process.env.SCREENSHOTS) {
  const shoot = (file, cards, options) => withPage(origin, options, async ({ page }) => {
    await page.goto(sheet(cards));
    await page.evaluate(() => document.activeElement.blur());
    await page.screenshot({ path: file, fullPage: true });
  });
  const sized = (width, more) => ({ viewport: { width, height: 100 }, ...more });

  test('screenshots', async () => {
    const docs = process.env.SCREENSHOTS;
    await shoot(`${docs}/derived.png`, ['derived'], sized(480));
    await shoot(`${docs}/gallery.png`, samples.filter((name) => name !== 'widgets'), sized(1240));
    const states = [posted('form', [['f-0', 'Taxi'], ['f-1', '900']]), ...['choice', 'tasks', 'form', 'derived'].map(answered)];
    await shoot(`${docs}/states.png`, states, sized(1240, { colorScheme: 'dark' }));
    // These are for looking through, and stay out of the docs.
    const all = [...names.filter((name) => !name.startsWith('markup-')), ...asking.map(answered)];
    for (let at = 0; at < all.length; at += 24) {
      await shoot(`wide-${at / 24}.png`, all.slice(at, at + 24), sized(1960));
      await shoot(`narrow-${at / 24}.png`, all.slice(at, at + 24), NARROW);
    }
  });
}
