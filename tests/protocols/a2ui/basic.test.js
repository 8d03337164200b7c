// A stock renderer, against the chat example.
import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { Screen, post } from './screen.js';
import { serve } from './server.js';
import { deploy, mistake, plans } from './stories.js';

async function start(t, env) {
  const { origin, lines } = await serve(t, env);
  const screen = new Screen(t);
  const send = async (body) => {
    let said = '';
    for (const line of await post(`${origin}/a2ui/chat`, body)) {
      assert.equal(line.failed, undefined);
      if (line.version) await screen.draw([line]);
      said += line.text ?? '';
    }
    return said;
  };
  const press = async (label) => send({ a2ui: { version: 'v0.9', action: await screen.click(label) } });
  return { screen, lines, press, say: (message) => send({ message }), reload: () => send() };
}

/** A chat whose model is a local server, which shows this card and then says nothing more. */
async function showing(t, name, card) {
  const call = { index: 0, id: 'card', type: 'function', function: { name, arguments: JSON.stringify(card) } };
  const replies = [{ delta: { tool_calls: [call] }, finish_reason: 'tool_calls' }];
  const model = createServer((request, response) => {
    const choice = replies.pop() ?? { delta: { content: 'Done.' }, finish_reason: 'stop' };
    request.resume().on('end', () => response.end(`data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`));
  });
  await new Promise((resolve) => model.listen(0, '127.0.0.1', resolve));
  t.after(() => model.close().closeAllConnections());
  const chat = await start(t, {
    KITN_CHAT_PROVIDER: 'openai-compatible',
    KITN_CHAT_BASE_URL: `http://127.0.0.1:${model.address().port}`,
    KITN_CHAT_MODEL: 'mock',
  });
  await chat.say('Go');
  return chat;
}

test('built-in cards stream, are refused and are answered', async (t) => {
  const chat = await start(t);
  await deploy(chat, chat.lines);
});

test('a derived card streams, is refused and is answered', async (t) => plans(await start(t)));

test('a withdrawn draft is deleted, and a link opens', async (t) => mistake(await start(t), t));

test('a later response may draw a surface that the renderer has', async (t) => {
  const { screen, say, press, reload } = await start(t);
  await say('clean');
  await press('Dismiss');
  await press('Reopen');
  await say('ship');
  await say('build');
  assert.match(screen.card(1).textContent, /can no longer be answered/);
  assert.match(screen.card(2).querySelector('pre').textContent, /<script>\n {4}let count/);
  const drawn = screen.ids.map((_, at) => screen.card(at).textContent);
  await reload();
  assert.deepEqual(screen.ids.map((_, at) => screen.card(at).textContent), drawn);
});

const MARKUP = [
  '![x](https://a.example/x.png)', '[a](https://a.example)', '<img src=x onerror=y>', '<https://a.example>',
  '**b** _i_ `c` ~~s~~', '# h', '> q', '- l', '+ l', '1. n', '2) n', '    code', '```', '---', '===', 'a | b', ':-|-:',
  '&amp; \\* \\', '[r]: https://a.example', '${/form}', '{"path":"/form"}',
];
const squeezed = (text) => text.replace(/\s+/g, ' ').trim();

function assertPlain(card, text, times) {
  assert.equal(card.querySelector('img, a, code, pre, ol, hr, table, s, h1, h2, blockquote'), null);
  assert.equal(squeezed(card.textContent).split(squeezed(text)).length - 1, times, card.textContent);
}

test('markup stays text in headings, bodies and buttons', async (t) => {
  const text = MARKUP.join('\n');
  const { screen } = await showing(t, 'kai_confirm', { heading: text, body: text, actions: [{ id: 'a', label: text }] });
  assertPlain(screen.card(), text, 3);
  assert.equal(screen.card().querySelector('ul, strong, em'), null);
});

test('markup stays text in labels, options and notes', async (t) => {
  const text = MARKUP.join('\r');
  const options = [{ id: 'a', label: text, description: text }, { id: 'b', label: text, disabled: true }];
  assertPlain((await showing(t, 'kai_choice', { prompt: text, options })).screen.card(), text, 4);
});

test('markup stays text in the lists of a table', async (t) => {
  const text = MARKUP.join('\n\n');
  const plan = (name) => ({ name, dollars: 1, features: [text, '', `\n\n${text}`] });
  const { screen } = await showing(t, 'kai_pricing-table', { plans: [plan('*a*'), plan('<b>')] });
  assertPlain(screen.card(), text, 4);
  assert.equal(screen.card().querySelectorAll('li').length, 6);
});

test('code cannot end its own block', async (t) => {
  const code = '```\n~~~~\n````\n![x](https://a.example/x.png)';
  const { screen } = await showing(t, 'kai_artifact', { files: [{ path: 'a.md', code }] });
  assert.equal(screen.card().querySelector('pre').textContent, `${code}\n`);
});

test('a remote image loads only after a click', async (t) => {
  const image = 'https://a.example/x.png';
  const { screen, press } = await showing(t, 'kai_link', { url: 'https://b.example/', image });
  assert.ok(screen.frames.every((html) => !html.includes('<img')));
  await press('Load from a.example');
  assert.equal(screen.card().querySelector('img').src, image);
});

test('a form gains and loses rows, and keeps what was typed', async (t) => {
  const properties = {
    when: { type: 'string', format: 'date' },
    note: { type: 'string' },
    tags: { type: 'array', items: { type: 'string' } },
  };
  const { screen, press } = await showing(t, 'kai_form', { type: 'object', required: ['when', 'tags'], properties });
  await screen.type('When', '2027-02-03');
  await screen.type('Item 1', 'a');
  await press('Add an item');
  await screen.type('Item 2', 'b');
  await press('Remove item 1');
  assert.equal(screen.control('Item 1').value, 'b');
  await press('Submit');
  assert.match(squeezed(screen.card().textContent), /Answered ?When: 2027-02-03 Tags: b$/);
});
