// Carries a card's HTML and its form's posts between the page and the host.
(() => {
  const [root, main, notice] = ['html', 'main', '#notice'].map((it) => document.querySelector(it));
  const { tool, version } = document.body.dataset;
  const say = (text) => (notice.textContent = text);

  // JSON-RPC. The host's origin is not known, so it is told by its window.
  const waiting = new Map();
  let lastId = 0;
  let capabilities = {};
  const send = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');

  async function request(method, params) {
    const id = ++lastId;
    const { result, error } = await new Promise((resolve) => {
      waiting.set(id, resolve);
      send({ id, method, params });
    });
    if (error || result.isError) throw new Error(error?.message ?? result.content?.[0]?.text ?? 'the host refused');
    return result;
  }

  // A call that never comes back must not leave the card locked.
  const TIMEOUT_MS = 60_000;
  const call = (name, args) =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(reject, TIMEOUT_MS, new Error('the server did not reply'));
      request('tools/call', { name, arguments: args })
        .then((result) => resolve(result.structuredContent ?? {}), reject)
        .finally(() => clearTimeout(timer));
    });

  addEventListener('message', async ({ source, data }) => {
    if (source !== parent || data?.jsonrpc !== '2.0') return;
    const { id, method, params } = data;
    if (!method) {
      waiting.get(id)?.(data);
      waiting.delete(id);
    } else if (Object.hasOwn(handlers, method)) {
      await handlers[method](params ?? {});
      if (id !== undefined) send({ id, result: {} });
    } else if (id !== undefined) {
      send({ id, error: { code: -32601, message: 'Method not found' } });
    }
  });

  const VARIABLES = {
    '--kc-font': '--font-sans',
    '--kc-mono': '--font-mono',
    '--kc-surface': '--color-background-primary',
    '--kc-sunken': '--color-background-secondary',
    '--kc-text': '--color-text-primary',
    '--kc-muted': '--color-text-secondary',
  };

  function follow({ theme, styles }) {
    if (theme) root.style.setProperty('--kc-scheme', theme);
    if (!styles?.variables) return;
    for (const [ours, theirs] of Object.entries(VARIABLES)) root.style.setProperty(ours, styles.variables[theirs] ?? '');
  }

  // Browsers refuse `autofocus` in a frame of another origin, so the script moves the focus itself.
  let toFocus;

  function draw({ html }) {
    if (!html) return;
    const { content } = Object.assign(document.createElement('template'), { innerHTML: html });
    toFocus = content.querySelector('[autofocus]') ?? content.firstElementChild;
    toFocus.removeAttribute('autofocus');
    main.replaceChildren(content);
  }

  // Each draft is sent whole, so the steps widen until one is drawn only when the input has doubled.
  // Together they may come to twice the input, and a little more for small cards.
  const [RAMP, MIN_STEP, ALLOWANCE] = [8 << 10, 24, 48 << 10];
  const draft = { next: null, due: 0, spent: 0, isBusy: false, isOver: false };

  async function drawDraft({ arguments: args }) {
    draft.next = args;
    if (draft.isBusy || !capabilities.serverTools) return;
    draft.isBusy = true;
    while (draft.next && !draft.isOver) {
      const [input, size] = [draft.next, JSON.stringify(draft.next).length];
      draft.next = null;
      if (size < draft.due) break;
      draft.due = size + Math.max(MIN_STEP, Math.min(size, (size * size) / RAMP));
      const maxBytes = Math.max(0, 2 * size + ALLOWANCE - draft.spent);
      // A draft is a nicety. If the server fails, the card's own result says so.
      const drawn = await call('draft_card', { tool, arguments: input, maxBytes }).catch(() => ({}));
      draft.spent += JSON.stringify(drawn).length;
      if (!draft.isOver) draw(drawn);
    }
    draft.isBusy = false;
  }

  function withdraw(reason) {
    if (draft.isOver) return;
    draft.isOver = true;
    main.replaceChildren();
    say(reason);
  }

  // The call to the server that the card is locked for.
  let inFlight = null;

  async function lockFor(work) {
    const lock = (isLocked) => {
      main.toggleAttribute('inert', isLocked);
      main[isLocked ? 'setAttribute' : 'removeAttribute']('aria-busy', 'true');
    };
    say('');
    lock(true);
    await (inFlight = work());
    inFlight = null;
    lock(false);
  }

  // A host that mounts the view again replays the first result, so the server is asked what is true now.
  function show({ isError, structuredContent: card, _meta }) {
    if (isError || !card?.id) return withdraw('This card could not be shown.');
    if (draft.isOver) return;
    draft.isOver = true;
    const first = _meta?.['kitn-cards/view'] ?? {};
    draw(first);
    const args = first.etag ? { id: card.id, etag: first.etag } : { id: card.id };
    lockFor(() => call('read_card', args).then(draw, ({ message }) => say(`This card may be out of date: ${message}.`)));
  }

  const textOf = (text) => [{ type: 'text', text }];
  const inform = (text) =>
    capabilities.updateModelContext && request('ui/update-model-context', { content: textOf(text) }).catch(() => {});

  // The host may ask the user first, so nothing waits for this.
  const wake = (text) =>
    request('ui/message', { role: 'user', content: textOf(text) }).catch(() => {
      say('Your answer is saved, but the assistant was not told. Write to it to go on.');
      inform(text);
    });

  // After a failure the answer may be recorded all the same, with the model not yet told.
  let hasFailed = false;

  async function post(button) {
    const fields = [...new FormData(button.form), [button.name, button.value]];
    await lockFor(async () => {
      try {
        const drawn = await call('answer_card', { fields });
        const message = drawn.message ?? (hasFailed && drawn.earlierMessage);
        hasFailed = false;
        draw(drawn);
        if (message) wake(message);
        if (drawn.context) inform(drawn.context);
      } catch ({ message }) {
        hasFailed = true;
        say(`That did not work: ${message}. Try again.`);
      }
    });
    (button.isConnected ? button : toFocus).focus();
  }

  // Without `allow-forms` no form is submitted, but its buttons are still clicked, by Enter too.
  main.addEventListener('click', (event) => {
    const target = event.target.closest('a[href], button[name]');
    if (!target) return;
    event.preventDefault();
    if (inFlight || target.closest('[inert]')) return;
    if (target.form) return post(target);
    const url = target.getAttribute('href');
    request('ui/open-link', { url }).catch(() => say(`The link was not opened: ${url}`));
  });
  main.addEventListener('submit', (event) => event.preventDefault());
  document.addEventListener('securitypolicyviolation', ({ blockedURI }) => say(`This host does not load ${blockedURI}`));

  const handlers = {
    ping() {},
    'ui/notifications/host-context-changed': follow,
    'ui/notifications/tool-input-partial': drawDraft,
    // The host may now wait for the user's consent, so the draft catches up.
    'ui/notifications/tool-input'(input) {
      draft.due = 0;
      drawDraft(input);
    },
    'ui/notifications/tool-result': show,
    'ui/notifications/tool-cancelled': () => withdraw('This card was cancelled.'),
    // An answer on its way still has to wake the model.
    'ui/resource-teardown': () => inFlight,
  };

  function reportSize() {
    let reported;
    new ResizeObserver(() => {
      const height = Math.ceil(document.body.getBoundingClientRect().height);
      if (height !== reported) send({ method: 'ui/notifications/size-changed', params: { height: (reported = height) } });
    }).observe(document.body);
  }

  const hello = { appInfo: { name: 'kitn-cards', version }, appCapabilities: {}, protocolVersion: '2026-01-26' };
  request('ui/initialize', hello).then(
    ({ hostCapabilities, hostContext }) => {
      capabilities = hostCapabilities ?? {};
      follow(hostContext ?? {});
      send({ method: 'ui/notifications/initialized' });
      reportSize();
    },
    ({ message }) => say(`This card could not start: ${message}.`),
  );
})();
