// The official client, with all that it sends and gets checked on the wire.
import assert from 'node:assert/strict';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { checker } from './schemas.js';

export const VERSIONS = ['2025-11-25', '2026-07-28'];
export const APPS = { extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } } };

export const TASKS = { heading: 'Steps', max: 2, tasks: ['Test', 'Migrate', 'Notify'].map((label) => ({ id: label.toLowerCase(), label })) };
export const PLANS = {
  plans: [
    { name: 'Solo', dollars: 0, features: ['1 project'] },
    { name: 'Team', dollars: 9, features: ['10 projects', '<b>Previews</b>'] },
  ],
};
export const CONFIRM = { body: 'Pay 900?', dismissible: true, actions: [{ id: 'pay', label: 'Pay' }, { id: 'no', label: 'No' }] };

export const statusOf = (result) => JSON.parse(result.content[0].text);

/** Stops the server, so that all its output is in, and counts the answers that it acted on. */
export const answersOf = async (server) => (await server.stop(), server.lines.filter((line) => line.startsWith('Answered')).length);

/** Runs `work` with a client. It fails on any warning, and on a message outside the schemas. */
export async function withClient({ origin }, version, capabilities, work) {
  const [faults, wire] = [[], { bytes: 0 }];
  const check = checker(version, faults);

  async function watchedFetch(url, init) {
    if (init?.body) check(false, JSON.parse(init.body));
    const response = await fetch(url, init);
    if (!response.ok || !response.body) return response;
    const [decoder, take] = [new TextDecoder(), (line) => /^(data: ?)?\{/.test(line) && check(true, JSON.parse(line.replace(/^data:/, '')))];
    let rest = '';
    const watch = new TransformStream({
      transform(chunk, stream) {
        wire.bytes += chunk.length;
        const lines = (rest + decoder.decode(chunk, { stream: true })).split('\n');
        rest = lines.pop();
        lines.forEach(take);
        stream.enqueue(chunk);
      },
      flush: () => void take(rest),
    });
    return new Response(response.body.pipeThrough(watch), response);
  }

  const negotiation = version === '2026-07-28' ? { versionNegotiation: { mode: { pin: version } } } : {};
  const client = new Client({ name: 'test', version: '1' }, { capabilities, ...negotiation });
  const { warn, error } = console;
  console.warn = console.error = client.onerror = (...said) => faults.push(said.join(' '));
  try {
    await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', origin), { fetch: watchedFetch }));
    assert.equal(client.getNegotiatedProtocolVersion(), version);
    const result = await work(client, { faults, wire });
    assert.deepEqual(faults, []);
    return result;
  } finally {
    client.onerror = undefined;
    await client.close();
    Object.assign(console, { warn, error });
  }
}
