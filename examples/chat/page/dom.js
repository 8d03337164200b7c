// The only way that the page makes elements. Strings become text nodes, never markup.
export function el(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (value !== undefined) node[name] = value;
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

/** An element for an optional piece of text. */
export const text = (tag, value, className) => value && el(tag, { className }, value);

export const button = (label, onclick, className) =>
  el('button', { type: 'button', className, onclick }, label);
