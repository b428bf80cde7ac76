// What changes something. Each action names what it will act on, and waits for a yes.

import {post} from './api.js';
import {h, show} from './dom.js';
import {clip, count, errorKind, now, number, withoutPackage} from './words.js';

const ONE = 'subscriptions/-';
const name = text => h('b.text', clip(text, 200));

/** The redrives that this page has started or seen running, until they are dismissed. */
const watched = new Set();

// The second click of a double click would fall on whatever the first has put under the pointer.
addEventListener('click', event => {
  if (event.detail > 1 && event.target.closest('button')) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

function ask({title, text, verb, destroys, field, run}) {
  if (document.querySelector('dialog[open]')) return;
  const problem = h('p.error', {role: 'alert'});
  const yes = h(destroys ? 'button.danger' : 'button.primary', verb);
  const no = h('button', {type: 'button', autofocus: !field, onclick: () => dialog.close()}, 'Cancel');
  const form = h('form', h('h2', {id: 'question'}, title), h('p', text), field, problem, h('div.buttons', no, yes));
  const dialog = h('dialog', {'aria-labelledby': 'question'}, form);
  dialog.onclose = () => dialog.remove();
  form.onsubmit = async event => {
    event.preventDefault();
    if (yes.ariaDisabled) return;
    yes.ariaDisabled = 'true';
    no.textContent = 'Close';
    problem.textContent = '';
    try {
      notify(await run());
      dialog.close();
    } catch (error) {
      if (dialog.open) problem.textContent = error.message;
      else notify(error.message);
      yes.ariaDisabled = null;
    }
    dispatchEvent(new Event('acted'));
  };
  document.body.append(dialog);
  dialog.showModal();
}

let noticeTimer;

function notify(text = '') {
  const notice = document.querySelector('#notice');
  notice.textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.textContent = '', 10_000);
}

function askToRedrive(subscription, title, which, path, parameters) {
  ask({
    title,
    text: ['The handler of ', name(subscription), ' runs again on ', which, '. A letter that is handled goes; one that fails again stays.'],
    verb: 'Redrive',
    run: async () => void watched.add((await post(path, {subscription, ...parameters})).id),
  });
}

export function redriveAll(subscription, letters) {
  askToRedrive(subscription, `Redrive ${count(letters, 'letter')}?`, 'all of its dead letters', `${ONE}/redrive`);
}

export function redriveKind(subscription, {kind, letters}) {
  const which = ['the letters of the kind ', name(errorKind(kind)), ', and the other letters of their aggregates'];
  askToRedrive(subscription, `Redrive ${count(letters, 'letter')}?`, which, `${ONE}/redrive`, {error: kind});
}

export function redriveAggregate(subscription, letter) {
  const which = ['the letters of ', name(letter.aggregateId), ', in order'];
  askToRedrive(subscription, 'Redrive this aggregate?', which, `${ONE}/letters/${letter.eventId}/redrive`);
}

export function discard(subscription, letter) {
  ask({
    title: 'Discard this letter?',
    text: [name(subscription), ' will never handle ', name(letter.eventName), ' of ', name(letter.aggregateId),
      ` (version ${letter.aggregateVersion}, event ${letter.eventId}). Events that were waiting only for it are then handled. This cannot be undone.`],
    verb: 'Discard letter',
    destroys: true,
    async run() {
      const {discarded} = await post(`${ONE}/letters/${letter.eventId}/discard`, {subscription});
      return discarded ? `Discarded a letter of ${clip(letter.aggregateId, 80)}.` : 'The letter will be discarded when the call that is running ends.';
    },
  });
}

export function retire({name: subscription, lag, letters}) {
  ask({
    title: 'Retire this subscription?',
    text: [name(subscription), ` loses its place, its ${count(lag.events, 'waiting event')} and its ${count(letters, 'dead letter')}. `,
      'Do this only if no instance will subscribe it again. This cannot be undone.'],
    verb: 'Retire subscription',
    destroys: true,
    async run() {
      await post(`${ONE}/retire`, {subscription});
      location.hash = '';
      return `Retired ${clip(subscription, 80)}.`;
    },
  });
}

export function replay(subscription) {
  const tenMinutesAgo = new Date(now() - 600_000 - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
  const from = h('input', {type: 'datetime-local', step: 1, required: true, value: tenMinutesAgo});
  ask({
    title: 'Replay this subscription?',
    text: [name(subscription), ' handles again every event from this time on, as far as the log reaches back. What its handler does, such as sending mail, happens again.'],
    field: h('label', `From (${Intl.DateTimeFormat().resolvedOptions().timeZone})`, from),
    verb: 'Replay events',
    destroys: true,
    async run() {
      await post(`${ONE}/replay`, {subscription, from: new Date(from.value).toISOString()});
      return `${clip(subscription, 80)} is being replayed.`;
    },
  });
}

export function showRedrives(overview) {
  overview.redrives.filter(isRunning).forEach(redrive => watched.add(redrive.id));
  const shown = overview.redrives.filter(redrive => watched.has(redrive.id));
  shown.filter(redrive => !isRunning(redrive)).slice(0, -2).forEach(old => watched.delete(old.id));
  show(document.querySelector('#redrives'), shown.filter(redrive => watched.has(redrive.id)).map(redrive => progress(redrive, overview)));
}

const isRunning = redrive => redrive.state === 'RUNNING';

function progress(redrive, overview) {
  const {id, letters, left, failedAggregates, lastError} = redrive;
  const stop = () => post(`redrives/${id}/stop`).catch(error => notify(error.message)).then(() => dispatchEvent(new Event('acted')));
  const dismiss = () => {
    watched.delete(id);
    showRedrives(overview);
  };
  const title = {RUNNING: 'Redriving', STOPPED: 'Stopped redriving', DONE: 'Finished redriving'}[redrive.state];
  const which = redrive.aggregate ?? (redrive.errorKind == null ? 'all letters' : errorKind(redrive.errorKind));
  return h(isRunning(redrive) ? 'section' : left + failedAggregates > 0 ? 'section.unwell' : 'section.well', {'data-key': id},
      h('div',
          h('p', `${title} `, h('b.text', clip(which, 60)), ' in ', h('b.text', clip(redrive.subscription, 60))),
          lastError && h('p.error.text', clip(withoutPackage(lastError), 160)),
          isRunning(redrive) && !redrive.here && h('p.faint', 'This waits for an instance that has the subscription.')),
      h('div',
          h('p.outcome', {role: isRunning(redrive) ? null : 'status'}, `${count(letters, 'letter')} at the start, ${number(left)} left`,
              failedAggregates > 0 && `; ${count(failedAggregates, 'aggregate')} failed again`),
          h('progress', {max: Math.max(1, letters), value: left ? Math.max(0, letters - left) : letters || 1, 'aria-label': 'Progress'})),
      isRunning(redrive)
          ? !overview.readOnly && h('button.small', {'data-key': 'stop', onclick: stop}, redrive.here ? 'Stop' : 'Stop watching')
          : h('button.small', {onclick: dismiss}, 'Dismiss'));
}
