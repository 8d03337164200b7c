// The official React renderer in jsdom. Any warning, and any message off the schema, fails the test.
import './dom.js';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { renderMarkdown } from '@a2ui/markdown-it';
import { A2uiSurface, MarkdownContext, basicCatalog } from '@a2ui/react/v0_9';
import { MessageProcessor } from '@a2ui/web_core/v0_9';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { act, createElement } from 'react';
import { createRoot } from 'react-dom/client';
import * as latest from 'web_core_latest/v0_9';
import * as latestBasic from 'web_core_latest/v0_9/basic_catalog';

const SPECIFICATION = 'https://a2ui.org/specification/v0_9/';
const DATA = process.env.KITN_CONFORMANCE_DATA;

const load = (file) => JSON.parse(readFileSync(`${DATA}/protocols/${file}`));

/** Gives an assertion that a value fits a schema. `run` warns if the schemas are not there. */
function checker(compile) {
  if (!DATA) return () => {};
  const ajv = addFormats(new Ajv({ strict: false, logger: false }));
  const validate = compile(ajv);
  return (value) => assert.ok(validate(value), `${JSON.stringify(value)}: ${ajv.errorsText(validate.errors)}`);
}

export const official = (name, catalog) =>
  checker((ajv) =>
    ajv
      .addSchema({ ...(catalog ?? load('a2ui/v0_9/catalogs/basic/catalog.json')), $id: `${SPECIFICATION}catalog.json` })
      .addSchema(load('a2ui/v0_9/common_types.json'))
      .compile(load(`a2ui/v0_9/${name}`)),
  );

export const officialAgUi = () =>
  checker((ajv) => ajv.addSchema(load('ag-ui/schema.json'), 'ag-ui').compile({ $ref: 'ag-ui#/$defs/Event' }));

const checkBasic = official('server_to_client.json');
const checkAction = official('client_to_server.json');

export function failOnWarnings(t) {
  const warnings = [];
  for (const level of ['warn', 'error']) t.mock.method(console, level, (...said) => warnings.push(said));
  t.after(() => assert.deepEqual(warnings, []));
  return warnings;
}

export class Screen {
  /** The HTML after each message. */
  frames = [];
  #actions = [];
  #element = document.body.appendChild(document.createElement('main'));
  #root = createRoot(this.#element);
  #processor = new MessageProcessor([basicCatalog], (action) => this.#actions.push(action));
  // The React renderer is built on an earlier core, so the latest reads each message too.
  #latest = new latest.MessageProcessor([latestBasic.basicCatalog]);

  constructor(t) {
    t.after(() => act(() => this.#root.unmount()));
    const warnings = failOnWarnings(t);
    for (const processor of [this.#processor, this.#latest]) {
      processor.onSurfaceCreated((surface) => surface.onError.subscribe((error) => warnings.push(error)));
    }
  }

  get ids() {
    return [...this.#processor.model.surfacesMap.keys()];
  }

  /** The element of the last card, or of the one at this index. */
  card(at = -1) {
    return [...this.#element.children].at(at);
  }

  async draw(messages) {
    await act(async () => {
      messages.forEach(checkBasic);
      this.#latest.processMessages(structuredClone(messages));
      this.#processor.processMessages(structuredClone(messages));
      const surfaces = [...this.#processor.model.surfacesMap.values()];
      const cards = surfaces.map((surface) => createElement(A2uiSurface, { surface, key: surface.id }));
      this.#root.render(createElement(MarkdownContext.Provider, { value: renderMarkdown }, cards));
    });
    this.frames.push(this.card()?.outerHTML ?? '');
  }

  #find(selector, text, card) {
    const found = [...card.querySelectorAll(selector)].find((it) => it.textContent.trim().startsWith(text));
    assert.ok(found, `no ${selector} says "${text}" in: ${card.textContent}`);
    return found;
  }

  control(label, card = this.card()) {
    return this.#find('label', label, card).control;
  }

  async tick(label) {
    await act(async () => this.control(label).click());
  }

  async type(label, text) {
    const box = this.control(label);
    // React replaces the element's own setter, to tell its writes from the user's.
    Object.getOwnPropertyDescriptor(Object.getPrototypeOf(box), 'value').set.call(box, text);
    await act(async () => box.dispatchEvent(new window.Event('input', { bubbles: true })));
  }

  /** Gives the action that the renderer sends, if it sends one. */
  async click(label, card = this.card()) {
    await act(async () => this.#find('button', label, card).click());
    const action = this.#actions.pop();
    if (action) checkAction(JSON.parse(JSON.stringify({ version: 'v0.9', action })));
    return action;
  }
}

/** Posts to the example's A2UI route, and gives the lines of its reply. */
export async function post(url, body) {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(url, body && { method: 'POST', headers, body: JSON.stringify(body) });
  const text = await response.text();
  assert.equal(response.status, 200, text);
  return text.split('\n').filter(Boolean).map((line) => JSON.parse(line));
}
