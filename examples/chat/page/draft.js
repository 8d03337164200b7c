// Applies what `PartialCard::take_changes` gave. The model chooses the keys in a path, so only own
// properties are followed and none is assigned: `__proto__` is a key like any other.
export function applyChanges(draft, changes) {
  for (const { op, path, value, text } of changes) {
    const keys = path.split('/').slice(1).map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
    const last = keys.pop();
    const parent = keys.reduce(own, draft);
    if (last === undefined || parent === null || typeof parent !== 'object') continue;
    Object.defineProperty(parent, last, {
      value: op === 'append' ? own(parent, last) + text : value,
      writable: true,
      enumerable: true,
      configurable: true,
    });
  }
}

const own = (object, key) => (object && Object.hasOwn(object, key) ? object[key] : undefined);
