// What a user does, whatever carries the messages. `chat` has `screen`, `say` and `press`, and the
// last two give the model's text.
import assert from 'node:assert/strict';

const CONTROLS = 'input, textarea, button';

function assertStreamed(screen, first, last) {
  const drafts = screen.frames.filter((html) => html.includes(first) && !html.includes(last));
  assert.ok(drafts.length > 0, 'no draft was drawn');
  assert.ok(drafts.every((html) => !/<(input|button)/.test(html)), 'a draft has controls');
}

function assertAnswered(card, answer) {
  assert.match(card.textContent, new RegExp(`Answered.*${answer}`, 's'));
  assert.equal(card.querySelector(CONTROLS), null);
}

export async function deploy({ screen, say, press }, printed) {
  await say('deploy');
  assertStreamed(screen, 'Frankfurt', 'Virginia');
  assert.equal(screen.card().querySelectorAll('input[type=radio]').length, 3, 'Sydney is locked');
  assert.match(screen.card().textContent, /Sydney · Full/);
  assert.equal(await press('Submit'), '');
  assert.match(screen.card().textContent, /Pick one/);
  await screen.tick('Frankfurt');
  assert.match(await press('Submit'), /What should I run first/);
  assertAnswered(screen.card(0), 'Frankfurt');

  await screen.tick('Migrate');
  await screen.tick('Tell the team');
  await press('Confirm');
  assert.match(screen.card().textContent, /Pick at most 2/);
  assert.equal(screen.card().querySelectorAll('input:checked').length, 3);
  await screen.tick('Migrate');
  await press('Confirm');
  assertAnswered(screen.card(1), 'Run the tests\\s*Tell the team');

  await screen.type('Name', 'Not A Name');
  await screen.type('Replicas', '3');
  await screen.tick('Open to the internet');
  await press('Submit');
  assert.match(screen.control('Name').parentElement.parentElement.textContent, /hyphens\s*⚠ Check what/);
  assert.equal(screen.control('Name').value, 'Not A Name');
  await screen.type('Name', 'shop');
  await press('Submit');
  assertAnswered(screen.card(2), 'Name: shop.*Replicas: 3.*Size: small.*internet: Yes');

  const deployed = () => printed.filter((line) => line.startsWith('Deployed'));
  assert.deepEqual(deployed(), []);
  assert.equal(await press('Deploy'), 'It is deployed.');
  assertAnswered(screen.card(3), 'Deploy');
  assert.deepEqual(deployed(), ['Deployed your-app']);
}

export async function plans({ screen, say, press }) {
  await say('plans');
  assertStreamed(screen, 'Solo', 'Scale');
  assert.match(screen.card().textContent, /Per seat.*Team\s*9 USD\s*10 projects\s*Preview deploys/s);
  await screen.tick('Team');
  await screen.type('Seats', '51');
  assert.equal(await press('Submit'), '');
  assert.match(screen.card().textContent, /Enter 50 or less/);
  assert.equal(screen.control('Seats').value, '51');
  assert.ok(screen.control('Team').checked);
  await screen.type('Seats', '5');
  assert.match(await press('Submit'), /checked your answer/);
  assertAnswered(screen.card(), 'Plan: Team.*Seats: 5');
  assert.doesNotMatch(screen.card().textContent, /or less/);
}

export async function mistake({ screen, say }, t) {
  const open = t.mock.method(window, 'open', () => {});
  await say('mistake');
  assert.equal(screen.ids.length, 1, 'the withdrawn draft is gone');
  await screen.click('The Rust Programming Language (doc.rust-lang.org)');
  assert.equal(open.mock.calls[0].arguments[0], 'https://doc.rust-lang.org/book/');
}
