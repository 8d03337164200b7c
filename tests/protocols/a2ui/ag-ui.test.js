// A2UI over AG-UI: the official client carries the surfaces, and a stock renderer draws them.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import { HttpAgent } from '@ag-ui/client';
import { Screen, officialAgUi } from './screen.js';
import { serve } from './server.js';
import { deploy, mistake, plans } from './stories.js';

const checkEvent = officialAgUi();

function connect(t, origin) {
  const [screen, agent] = [new Screen(t), new HttpAgent({ url: `${origin}/ag-ui/a2ui`, threadId: 'chat' })];
  const run = async (forwardedProps) => {
    const events = [];
    await agent.runAgent({ forwardedProps }, { onEvent: ({ event }) => void events.push(event) });
    events.forEach(checkEvent);
    for (const { activityType, content } of events.filter((it) => it.type === 'ACTIVITY_SNAPSHOT')) {
      assert.equal(activityType, 'a2ui-surface');
      // A snapshot replaces its activity, so a page draws it afresh.
      const surfaceId = content.a2ui_operations[0].createSurface?.surfaceId;
      if (screen.ids.includes(surfaceId)) await screen.draw([{ version: 'v0.9', deleteSurface: { surfaceId } }]);
      await screen.draw(content.a2ui_operations);
    }
    return events.map((it) => (it.type === 'RUN_ERROR' ? `Failed: ${it.message}` : (it.delta ?? ''))).join('');
  };
  const say = (content) => (agent.addMessage({ id: randomUUID(), role: 'user', content }), run({}));
  const press = async (label) => run({ a2uiAction: { userAction: await screen.click(label) } });
  return { screen, agent, run, say, press };
}

test('built-in cards stream, are refused and are answered', async (t) => {
  const { origin, lines } = await serve(t);
  const chat = connect(t, origin);
  await deploy(chat, lines);
  assert.equal(chat.agent.messages.filter((it) => it.role === 'activity').length, 4, 'one for each card');
});

test('a derived card streams, is refused and is answered', async (t) => plans(connect(t, (await serve(t)).origin)));

test('a withdrawn draft is deleted, and a link opens', async (t) => mistake(connect(t, (await serve(t)).origin), t));

test('a run with nothing new brings the stored cards, and a bad click fails', async (t) => {
  const { screen, agent, run, say, press } = connect(t, (await serve(t)).origin);
  await say('clean');
  agent.setMessages([]);
  await screen.draw([{ version: 'v0.9', deleteSurface: { surfaceId: screen.ids[0] } }]);
  await run({});
  assert.match(await run({ a2uiAction: { userAction: { name: 'press' } } }), /Failed: .*malformed/);
  assert.match(await press('Archive'), /checked your answer/);
});
