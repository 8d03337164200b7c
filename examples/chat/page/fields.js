// A form's fields. Each is a node and a function that reads its value. Nothing is checked here:
// the server does that, and the card shows what it refuses.
import { button, el, text } from './dom.js';

const INPUT_TYPES = { email: 'email', uri: 'url', url: 'url', date: 'date', time: 'time', 'date-time': 'datetime-local' };

export function fields({ properties = {}, required = [], 'x-kai-order': order = [] }) {
  const keys = [...new Set([...order, ...Object.keys(properties)])].filter((key) => Object.hasOwn(properties, key));
  const all = keys.map((key) => ({ key, ...field(properties[key], key, required.includes(key)) }));
  return {
    node: el('div', { className: 'fields' }, all.map(({ node }) => node)),
    read: () => Object.fromEntries(all.map(({ key, read }) => [key, read()])),
  };
}

function field(spec, key, required) {
  const title = `${spec.title ?? key}${required ? ' *' : ''}`;
  const hint = text('small', spec.description);
  if (spec.type === 'object' || spec.type === 'array') {
    const { node, read } = spec.type === 'object' ? fields(spec) : list(spec);
    const readGroup = () => {
      const value = read();
      return required || Object.values(value).some((item) => item !== undefined) ? value : undefined;
    };
    return { node: el('fieldset', { className: 'group' }, el('legend', {}, title), hint, node), read: readGroup };
  }
  const { node, read } = control(spec);
  Object.assign(node, { disabled: Boolean(spec.readOnly), ariaRequired: String(required) });
  const label = spec.type === 'boolean'
    ? el('label', { className: 'tick' }, node, title, hint)
    : el('label', {}, title, node, hint);
  return { node: label, read };
}

function list(spec) {
  const rows = [];
  const row = (value) => {
    rows.push(field({ ...spec.items, default: value }, `Item ${rows.length + 1}`, false));
    return rows.at(-1).node;
  };
  const add = button('Add', () => add.before(row()));
  return {
    node: el('div', { className: 'fields' }, Array.isArray(spec.default) && spec.default.map(row), add),
    read: () => rows.map(({ read }) => read()).filter((value) => value !== undefined),
  };
}

function control(spec) {
  if (spec.type === 'boolean') {
    const node = el('input', { type: 'checkbox', checked: spec.default === true });
    return { node, read: () => node.checked };
  }
  if (spec.enum) {
    const options = spec.enum.map((value) => el('option', { selected: value === spec.default }, String(value)));
    const node = el('select', {}, el('option'), options);
    return { node, read: () => spec.enum[node.selectedIndex - 1] };
  }
  const numeric = spec.type === 'number' || spec.type === 'integer';
  const widget = spec['x-kai-widget'];
  const type = numeric ? 'number' : widget === 'password' ? widget : INPUT_TYPES[spec.format];
  const common = { value: String(spec.default ?? ''), placeholder: spec['x-kai-placeholder'] };
  const node = widget === 'textarea'
    ? el('textarea', common)
    : el('input', { type, min: spec.minimum, max: spec.maximum, ...common });
  return { node, read: () => (node.value === '' ? undefined : numeric ? Number(node.value) : node.value) };
}
