// Starts the chat example, with a database of its own.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** Gives its `origin`, the `lines` that it has printed since, its `database`, and `stop`. */
export async function serve(t, env = {}, binary = process.env.CHAT_BINARY) {
  const folder = mkdtempSync(join(tmpdir(), 'kitn-chat-'));
  env = { PORT: '0', KITN_CHAT_DATABASE: join(folder, 'chats.sqlite'), ...env };
  const server = spawn(binary, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = new Promise((resolve) => server.once('close', resolve));
  const stop = () => (server.kill(), closed);
  t.after(() => stop().then(() => rmSync(folder, { recursive: true })));
  const lines = [];
  const origin = await new Promise((resolve) => {
    createInterface(server.stdout)
      .on('line', (line) => (line.startsWith('Open ') ? resolve(line.slice('Open '.length)) : lines.push(line)))
      .on('close', resolve);
  });
  assert.ok(origin, 'the example printed no address');
  return { origin, lines, database: env.KITN_CHAT_DATABASE, stop };
}
