// Sends input to the server, and draws the frames that come back (see wire.rs).
import { renderers } from './cards.js';
import { button, el } from './dom.js';
import { applyChanges } from './draft.js';

const log = document.getElementById('log');
const message = document.getElementById('message');
const cards = new Map();
const drafts = new Map();
let paragraph = null;

function add(node) {
  paragraph = null;
  log.append(node);
  return node;
}

const notice = (heading, detail) =>
  el('div', { className: 'notice' }, el('strong', {}, heading), el('p', {}, detail));

function drawCard({ type, id, revision, data }) {
  const emit = (event) => send({ event: { ...event, cardId: id, revision } });
  const dismiss = (data.dismissible || data['x-kai-dismissible']) && button('Dismiss', () => emit({ kind: 'dismiss' }), 'dismiss');
  const body = el('fieldset', {}, renderers[type](data, emit, false), dismiss);
  const status = el('p', { className: 'status', role: 'status', tabIndex: -1 });
  return { node: el('section', { className: 'card', ariaLabel: `${type} card` }, body, status), body, status, emit };
}

// A card is not drawn again when it closes, so what the user entered stays on it.
function resolve(card, resolution) {
  const hadFocus = card.node.contains(document.activeElement);
  const dismissed = resolution?.kind === 'dismissed';
  card.body.disabled = Boolean(resolution);
  card.status.className = 'status';
  if (dismissed) card.status.replaceChildren('Dismissed ', button('Reopen', () => card.emit({ kind: 'reopen' })));
  else card.status.textContent = resolution ? '✓ Answered' : '';
  // A disabled control drops the focus, and the next Tab would start from nowhere.
  if (hadFocus) (resolution ? card.status : card.body.querySelector(':is(input, button):enabled'))?.focus();
}

function takeDraft(id) {
  const node = drafts.get(id)?.node;
  drafts.delete(id);
  return node ?? add(el('div'));
}

const frames = {
  text(piece) {
    paragraph ??= add(el('p', { className: 'assistant' }));
    paragraph.append(piece);
  },
  draft({ type, id, changes }) {
    if (!drafts.has(id)) drafts.set(id, { data: {}, node: add(el('section', { className: 'card draft', inert: true })) });
    const { data, node } = drafts.get(id);
    applyChanges(data, changes);
    try {
      node.replaceChildren(el('fieldset', {}, renderers[type](data, () => {}, true)));
    } catch (error) {
      // A draft is unchecked and may have any shape. Its last drawing stays until the verdict.
      console.debug(error);
    }
  },
  card(envelope) {
    const card = drawCard(envelope);
    takeDraft(envelope.id).replaceWith(card.node);
    cards.get(envelope.id)?.node.remove();
    cards.set(envelope.id, card);
    resolve(card, envelope.resolution);
  },
  resolved: ({ id, resolution }) => resolve(cards.get(id), resolution),
  invalid: ({ id, reason }) => takeDraft(id).replaceWith(notice('Invalid card, sent back to the model', reason)),
  refused: ({ id, reason }) => Object.assign(cards.get(id).status, { className: 'status refused', textContent: `Refused: ${reason}` }),
  failed: (reason) => add(notice('Something went wrong', reason)),
};

async function post(path, body) {
  const response = await fetch(path, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function exchange(input) {
  log.ariaBusy = 'true';
  // The view follows the reply, unless the user has scrolled up to an earlier card.
  const following = () => log.scrollHeight - log.scrollTop - log.clientHeight < 60;
  const scroll = () => (log.scrollTop = log.scrollHeight);
  if (input.say) {
    add(el('p', { className: 'user' }, input.say));
    scroll();
  }
  try {
    const response = await post(`/chats/${await chat}`, input);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = '', chunk; !(chunk = await reader.read()).done; ) {
      const lines = (rest + chunk.value).split('\n');
      rest = lines.pop();
      const follow = following();
      for (const [kind, frame] of lines.flatMap((line) => Object.entries(JSON.parse(line)))) frames[kind](frame);
      if (follow) scroll();
    }
  } catch (error) {
    frames.failed(error.message);
    scroll();
  }
  for (const id of drafts.keys()) takeDraft(id).remove();
  paragraph = null;
  log.ariaBusy = 'false';
}

// One exchange at a time, so that replies never interleave.
let queue = Promise.resolve();
function send(input) {
  queue = queue.then(() => exchange(input));
}

const chat = post('/chats').then((response) => response.json()).then(({ id, model }) => {
  document.getElementById('model').textContent = model;
  return id;
});

document.getElementById('composer').onsubmit = (event) => {
  event.preventDefault();
  if (message.value.trim()) send({ say: message.value });
  message.value = '';
};
for (const prompt of document.querySelectorAll('#prompts button')) {
  prompt.onclick = () => send({ say: prompt.textContent });
}
