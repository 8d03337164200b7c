// Posts the page's forms without leaving it, and puts the server's HTML in place as it streams.
const [log, message, notice] = ['log', 'message', 'notice'].map((id) => document.getElementById(id));
const main = log.parentElement;
let paragraph = null;

const add = (className, textContent) => log.appendChild(Object.assign(document.createElement('p'), { className, textContent }));

const changes = {
  text(piece) {
    (paragraph ??= add('assistant', '')).append(piece);
  },
  card(html) {
    const card = Object.assign(document.createElement('template'), { innerHTML: html }).content.firstElementChild;
    const old = document.getElementById(card.id);
    const hadFocus = old?.contains(document.activeElement);
    if (old) old.replaceWith(card);
    else log.append(card);
    paragraph = null;
    // The card itself takes the focus, so that a second Enter presses nothing.
    if (hadFocus) (card.querySelector('[autofocus]') ?? card).focus();
  },
  remove: (id) => document.getElementById(id)?.remove(),
  kept() {},
  failed(reason) {
    throw new Error(`That did not work: ${reason}.`);
  },
};

async function exchange(body, onChange) {
  const offline = () => Promise.reject(new Error('The server cannot be reached. Check your connection, and try again.'));
  const response = await fetch(location.pathname, { method: 'POST', headers: { accept: 'application/x-ndjson' }, body }).catch(offline);
  if (!response.ok) changes.failed(await response.text());
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = '', chunk; !(chunk = await reader.read().catch(offline)).done; ) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop();
    for (const [kind, value] of lines.flatMap((line) => Object.entries(JSON.parse(line)))) {
      // The view follows the reply, unless the user has scrolled up to an earlier card.
      const follows = main.scrollHeight - main.scrollTop - main.clientHeight < 60;
      const count = log.childElementCount;
      changes[kind](value);
      onChange();
      if (follows && (log.childElementCount > count || !document.activeElement.closest('[autofocus]'))) main.scrollTop = main.scrollHeight;
    }
  }
}

// One exchange at a time, so that replies never interleave.
let queue = Promise.resolve();
let waiting = 0;

document.addEventListener('submit', (event) => {
  event.preventDefault();
  const form = event.target;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  const card = form.closest('.kc-card');
  // A card locks at once, and a message waits in sight, until the server has had its say.
  card?.focus({ preventScroll: true });
  if (card) form.inert = true;
  const said = card ? null : add('user waiting', body.get('message'));
  if (form.contains(message)) message.value = '';
  if (said) main.scrollTop = main.scrollHeight;
  log.ariaBusy = String(++waiting > 0);

  queue = queue.then(async () => {
    let wasTaken = false;
    notice.textContent = '';
    if (said) log.append(said);
    said?.classList.remove('waiting');
    try {
      await exchange(body, () => (wasTaken = true));
    } catch (error) {
      notice.textContent = error.message;
      if (said && !wasTaken && message.value) said.classList.add('unsent');
      else if (said && !wasTaken) {
        message.value = said.textContent;
        said.remove();
      }
    }
    for (const draft of log.querySelectorAll('[data-state=draft]')) draft.remove();
    form.inert = false;
    paragraph = null;
    log.ariaBusy = String(--waiting > 0);
  });
});

if (!location.hash) main.scrollTop = main.scrollHeight;
