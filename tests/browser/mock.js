// A loopback endpoint that answers in a provider's format, and keeps the requests that it got.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const chunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
const pieces = (input) => JSON.stringify(input).match(/.{1,9}/g);

const formats = {
  openai: (text, calls) => [
    chunk({ content: text }),
    ...calls.flatMap(({ id, name, input }, index) => [
      chunk({ tool_calls: [{ index, id, type: 'function', function: { name } }] }),
      ...pieces(input).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
    chunk({}, calls.length ? 'tool_calls' : 'stop'),
  ],
  anthropic: (text, calls) => [
    { type: 'message_start', message: { role: 'assistant', content: [] } },
    ...block(0, { type: 'text', text: '' }, [{ type: 'text_delta', text }]),
    ...calls.flatMap(({ id, name, input }, i) =>
      block(i + 1, { type: 'tool_use', id, name, input: {} },
        pieces(input).map((partial_json) => ({ type: 'input_json_delta', partial_json })))),
    { type: 'message_delta', delta: { stop_reason: calls.length ? 'tool_use' : 'end_turn' } },
    { type: 'message_stop' },
  ],
};

const block = (index, content_block, deltas) => [
  { type: 'content_block_start', index, content_block },
  ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
  { type: 'content_block_stop', index },
];

/** Gives `replies` in turn, and then the last one again. */
export async function mock(t, provider, replies) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { status = 200, text = 'Here.', cards = [], cut } = replies[requests.length] ?? replies.at(-1);
    requests.push({ url: request.url, headers: request.headers, body: await json(request) });
    if (status !== 200) return response.writeHead(status).end(text);
    const calls = cards.map(([type, input], i) => ({ id: `id_${requests.length}_${i}`, name: `kai_${type}`, input }));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of formats[provider](text, calls).slice(0, cut)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const base = `http://127.0.0.1:${server.address().port}`;
  return { requests, env: { KITN_CHAT_PROVIDER: provider, KITN_CHAT_MODEL: 'mock', KITN_CHAT_BASE_URL: `${base}/v1` } };
}
