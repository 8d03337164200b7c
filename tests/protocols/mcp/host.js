// A host: the official AppBridge, joined to our view in jsdom.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { AppBridge, getToolUiResourceUri } from '@modelcontextprotocol/ext-apps/app-bridge';
import { JSDOM, VirtualConsole } from 'jsdom';
import { appFaults, checker } from './schemas.js';

const CAPABILITIES = { serverTools: {}, openLinks: {}, message: { text: {} }, updateModelContext: { text: {} } };
const copy = (value) => JSON.parse(JSON.stringify(value));

export async function until(isDone) {
  for (const start = Date.now(); !isDone(); await sleep(2)) assert.ok(Date.now() - start < 20_000, `never: ${isDone}`);
}

/** What a host makes of JSON that has broken off: the longest start of it that can be closed. */
export function healed(text) {
  const open = [];
  let isInString = false;
  for (let at = 0; at < text.length; at++) {
    if (isInString && text[at] === '\\') at++;
    else if (text[at] === '"') isInString = !isInString;
    else if (!isInString && '{['.includes(text[at])) open.unshift(text[at] === '{' ? '}' : ']');
    else if (!isInString && '}]'.includes(text[at])) open.shift();
  }
  try {
    return JSON.parse(text + (isInString ? '"' : '') + open.join(''));
  } catch {
    return healed(text.slice(0, -1));
  }
}

/** Mounts the view of a tool. `intercept` gets each of the view's messages, and may hold or change its delivery. */
export async function mount(client, faults, name, { intercept = (_, deliver) => deliver() } = {}) {
  const tool = (await client.listTools()).tools.find((it) => it.name === name);
  const [page] = (await client.readResource({ uri: getToolUiResourceUri(tool) })).contents;
  faults.push(...appFaults('McpUiToolMeta', tool._meta.ui), ...appFaults('McpUiResourceMeta', page._meta.ui));

  const bridge = new AppBridge(client, { name: 'host', version: '1' }, CAPABILITIES, { hostContext: { theme: 'dark' } });
  const heard = { messages: [], context: [], links: [], sizes: [], calls: [] };
  bridge.onmessage = async ({ content }) => (heard.messages.push(JSON.parse(content[0].text)), {});
  bridge.onupdatemodelcontext = async ({ content }) => (heard.context.push(JSON.parse(content[0].text)), {});
  bridge.onopenlink = async ({ url }) => (heard.links.push(url), {});
  bridge.onsizechange = ({ height }) => heard.sizes.push(height);
  bridge.onerror = (error) => faults.push(String(error));
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));

  // MCP Apps is built on this version, whichever the host speaks to the server.
  const [check, unanswered] = [checker('2025-11-25', faults), new Set()];
  let window, resize;
  const dispatch = (data, source) => window.dispatchEvent(Object.assign(new window.Event('message'), { data, source }));
  const transport = {
    async start() {},
    async close() {},
    async send(message) {
      check(true, (message = copy(message)));
      dispatch(message, parent);
      if (!message.method) unanswered.delete(message.id);
    },
  };
  const parent = {
    postMessage(message) {
      check(false, (message = copy(message)));
      if (message.method && message.id) unanswered.add(message.id);
      if (message.method === 'tools/call') heard.calls.push(message.params.name);
      setImmediate(() => intercept(message, () => transport.onmessage(message), transport));
    },
  };
  await bridge.connect(transport);

  const virtualConsole = new VirtualConsole();
  for (const kind of ['jsdomError', 'error', 'warn']) virtualConsole.on(kind, (said) => faults.push(String(said)));
  new JSDOM(page.text, {
    runScripts: 'dangerously',
    virtualConsole,
    beforeParse(own) {
      window = Object.defineProperty(own, 'parent', { value: parent });
      // jsdom has no layout.
      window.ResizeObserver = class {
        constructor(callback) {
          this.observe = resize = callback;
        }
      };
      // As in a sandbox without `allow-forms`, nothing hears a submit.
      window.addEventListener('submit', (event) => (event.preventDefault(), event.stopImmediatePropagation()), true);
    },
  });
  await initialized;

  const { document } = window;
  const find = (selector, text = '') => [...document.querySelectorAll(selector)].find((it) => it.textContent.includes(text));
  async function settled() {
    do await new Promise(setImmediate);
    while (unanswered.size > 0);
  }
  const view = {
    bridge, heard, document, find, settled, dispatch,
    state: () => find('.kc-card')?.dataset.state,
    text: () => `${find('main').textContent} ${find('#notice').textContent}`,
    press: (label) => (find('button', label).click(), settled()),
    show: (result) => bridge.sendToolResult(result).then(settled),
    resize(height) {
      document.body.getBoundingClientRect = () => ({ height });
      return resize(), settled();
    },
    /** Sends the arguments piece by piece, each once the view has dealt with the last. */
    async stream(args, step, each = () => {}) {
      const text = JSON.stringify(args);
      for (let end = step; end < text.length; end += step) {
        await bridge.sendToolInputPartial({ arguments: healed(text.slice(0, end)) }).then(settled);
        each();
      }
      await bridge.sendToolInput({ arguments: args }).then(settled);
    },
    async call(args) {
      const result = await client.callTool({ name, arguments: args });
      return view.show(result).then(() => result);
    },
  };
  return view;
}
