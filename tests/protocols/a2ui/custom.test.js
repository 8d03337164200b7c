// The example's set as a custom catalog, in the latest core.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { failOnWarnings, official, post } from './screen.js';
import { Catalog, ComponentContext, GenericBinder, MessageProcessor } from 'web_core_latest/v0_9';
import { serve } from './server.js';

test('the catalog loads, and its components are drawn and answered', async (t) => {
  const { origin } = await serve(t);
  const warnings = failOnWarnings(t);
  const json = await (await fetch(`${origin}/a2ui-catalog.json`)).json();
  const [catalog, check, actions, drawn] = [Catalog.fromJson(json), official('server_to_client.json', json), [], []];
  assert.deepEqual(
    [...catalog.components.keys()].sort(),
    ['artifact', 'choice', 'confirm', 'embed', 'form', 'link', 'pricing-table', 'tasks'],
  );

  const processor = new MessageProcessor([catalog], (action) => actions.push(action));
  processor.onSurfaceCreated((surface) => surface.onError.subscribe((error) => warnings.push(error)));
  // What a renderer gives the app's component.
  const props = () => {
    const surface = [...processor.getSurfaces().values()].at(-1);
    const root = surface?.componentsModel.get('root');
    return root && new GenericBinder(new ComponentContext(surface, 'root'), catalog.components.get(root.type).schema).snapshot;
  };
  const send = async (body) => {
    for (const message of (await post(`${origin}/a2ui/chat?custom`, body)).filter((line) => !line.text)) {
      check(message);
      processor.processMessages([message]);
      drawn.push(props());
    }
  };
  const answer = async (event) => {
    props().setEvent(event);
    await props().action();
    await send({ a2ui: { version: 'v0.9', action: actions.pop() } });
  };

  await send({ message: 'plans' });
  assert.ok(drawn.some((it) => it?.isDraft && it.card.data.plans?.length === 1));
  assert.deepEqual([props().isDraft, props().card.data.plans.length], [false, 3]);
  await answer({ kind: 'submit', data: { plan: 'Team', seats: 51 } });
  assert.deepEqual(props().problems, ['Seats: Enter 50 or less']);
  await answer({ kind: 'submit', data: { plan: 'Team', seats: 5 } });
  assert.deepEqual([props().problems, props().card.resolution.data], [[], { plan: 'Team', seats: 5 }]);

  await send({ message: 'clean' });
  await answer({ kind: 'action', action: 'keep' });
  assert.equal(props().card.resolution.action, 'keep');
});
