// A browser's globals, which React and the renderer look for as they load.
import { JSDOM } from 'jsdom';

const { window } = new JSDOM('<!doctype html><body></body>', { url: 'http://localhost/' });
Object.assign(globalThis, { window, document: window.document, IS_REACT_ACT_ENVIRONMENT: true });
for (const name of ['navigator', 'HTMLElement', 'customElements']) globalThis[name] ??= window[name];
