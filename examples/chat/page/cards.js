// One function a card: it takes the data and `emit`, and gives nodes. The same function draws a
// draft, so any field may be missing.
import { button, el, text } from './dom.js';
import { fields } from './fields.js';

const actions = (...buttons) => el('div', { className: 'actions' }, ...buttons);

const form = (submit, label, children, extra = []) =>
  el('form', { noValidate: true, onsubmit: (event) => (event.preventDefault(), submit()) },
    ...children, actions(el('button', { className: 'primary' }, label), extra));

const option = (input, { label, description, recommended, meta }) =>
  el('label', { className: 'option' }, input,
    el('span', {}, label, recommended && el('mark', {}, 'Recommended'), text('small', description)),
    text('small', meta));

/** Loading a URL that the model chose tells its server about the user, so it waits for a click. */
function onClick(what, url, load) {
  const gate = button(`Load ${what} from ${URL.parse(url)?.host || 'the card'}`, () => {
    const node = Object.assign(load(), { tabIndex: 0 });
    gate.replaceWith(node);
    node.focus();
  }, 'gate');
  return gate;
}

const image = (src, alt = '') =>
  src && onClick('image', src, () => el('img', { src, alt, referrerPolicy: 'no-referrer' }));

function confirm({ heading, body, tone, actions: offered = [] }, emit) {
  return [
    text('h2', heading, tone),
    text('p', body),
    actions(offered.map(({ id, label, style, payload }) =>
      button(label, () => emit({ kind: 'action', action: id, payload }), style))),
  ];
}

function choice({ prompt, options = [], allowOther, submitLabel = 'Submit' }, emit) {
  const all = allowOther ? [...options, { id: '__other__', label: allowOther.label ?? 'Other' }] : options;
  const radios = all.map(({ disabled }) => el('input', { type: 'radio', name: 'option', disabled }));
  const other = el('input', {
    ariaLabel: 'Your own answer',
    placeholder: allowOther?.placeholder ?? 'Your own answer',
    oninput: () => (radios.at(-1).checked = true),
  });
  const submit = () => {
    const picked = all[radios.findIndex((radio) => radio.checked)];
    if (!picked) return radios.find((radio) => !radio.disabled)?.focus();
    const payload = picked.id === '__other__' ? { text: other.value.trim() } : picked.payload;
    emit({ kind: 'action', action: picked.id, payload });
  };
  const rows = all.flatMap((item, i) => [option(radios[i], item), image(item.media?.image, item.media?.imageAlt)]);
  return [text('h2', prompt), form(submit, submitLabel, [rows, allowOther && other])];
}

function tasks({ heading, tasks: all = [], mode, confirmLabel = 'Confirm' }, emit) {
  const boxes = all.map(({ checked, disabled }) =>
    el('input', { type: 'checkbox', checked, disabled: disabled || mode === 'progress' }));
  const rows = all.map((task, i) => option(boxes[i], task));
  const submit = () =>
    emit({ kind: 'submit', data: { selected: all.filter((_, i) => boxes[i].checked).map(({ id }) => id) } });
  return [text('h2', heading), ...(mode === 'progress' ? rows : [form(submit, confirmLabel, rows)])];
}

function formCard(data, emit) {
  const { node, read } = fields(data);
  const extra = data['x-kai-actions']?.map(({ id, label }) => button(label, () => emit({ kind: 'action', action: id })));
  const submit = () => emit({ kind: 'submit', data: read() });
  return [text('h2', data.title), text('p', data.description), form(submit, data['x-kai-submitLabel'] ?? 'Submit', [node], extra)];
}

function link({ url, title, description, image: picture, imageAlt }) {
  return [
    el('h2', {}, el('a', { href: url, target: '_blank', rel: 'noopener noreferrer' }, title ?? url)),
    text('p', description),
    // The real host, whatever `siteName` and `domain` claim.
    text('small', URL.parse(url)?.host),
    image(picture, imageAlt),
  ];
}

function embed({ provider, id, url, title, start = 0, aspectRatio = '16:9' }) {
  const page = URL.parse(url);
  const segments = page?.pathname.split('/').filter(Boolean) ?? [];
  const youtube = encodeURIComponent(id ?? page?.searchParams.get('v') ?? segments.at(-1));
  const vimeo = id ?? segments.find((segment) => /^\d+$/.test(segment));
  const src = {
    youtube: `https://www.youtube-nocookie.com/embed/${youtube}?start=${start}`,
    vimeo: `https://player.vimeo.com/video/${vimeo}#t=${start}s`,
    generic: url,
  }[provider];
  const load = () => {
    // The two known players need their own storage. Any other site gets no origin.
    const sandbox = provider === 'generic' ? 'allow-scripts' : 'allow-scripts allow-same-origin';
    const frame = el('iframe', { sandbox, src, title: title ?? 'Player', allow: 'fullscreen' });
    frame.style.aspectRatio = aspectRatio.replace(':', '/');
    return frame;
  };
  return [text('h2', title), src && onClick('player', src, load)];
}

function artifact({ src, files = [], tab, activeFile, height }, emit, isDraft) {
  const pages = files.filter(({ type, path, code }) => code && (type === 'html' || /\.html?$/.test(path)));
  const html = (pages.find(({ path }) => path === activeFile) ?? pages[0])?.code;
  const url = src ?? (html ? undefined : files.find((file) => file.url)?.url);
  const frame = (properties) => el('iframe', {
    sandbox: 'allow-scripts',
    title: 'Artifact preview',
    referrerPolicy: 'no-referrer',
    height: Math.min(typeof height === 'number' ? height : 320, 600),
    ...properties,
  });
  const local = () => frame({ src: '/sandbox', onload: ({ target }) => target.contentWindow.postMessage({ html, url }, '*') });
  // Half a page is shown as code, and not run.
  const preview = !isDraft
    && (url && !url.startsWith('data:') ? onClick('preview', url, () => frame({ src: url })) : (url || html) && local());
  const open = (path) => (!preview || tab === 'code') && (!activeFile || path === activeFile);
  return [
    preview,
    ...files.map(({ path, code }) => el('details', { open: open(path) }, el('summary', {}, path), text('pre', code))),
  ];
}

function pricingTable({ plans = [] }, emit) {
  const price = (cents) => (cents / 100).toLocaleString('en-US', { style: 'currency', currency: 'USD', trailingZeroDisplay: 'stripIfInteger' });
  return [el('div', { className: 'plans' }, plans.map(({ name = '', cents, features = [] }) =>
    el('div', {},
      el('h2', {}, name),
      cents !== undefined && el('p', {}, el('strong', {}, price(cents)), ' a month'),
      el('ul', {}, features.map((feature) => el('li', {}, feature))),
      button(`Choose ${name}`, () => emit({ kind: 'submit', data: { plan: name } })))))];
}

export const renderers = { artifact, choice, confirm, embed, form: formCard, link, tasks, 'pricing-table': pricingTable };
