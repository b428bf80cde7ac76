// One subscription, with its letters by kind of error.

import {redriveAll, redriveKind, replay, retire} from './actions.js';
import {get} from './api.js';
import {h, to} from './dom.js';
import {action, badges, empty, heading, letterTable, pager, pending, reasons, runsOn, sum, tiles, trail} from './parts.js';
import {clip, errorKind, number} from './words.js';

export async function load({subscription, error, search, after}) {
  const [{errors}, page] = await Promise.all([
    get('subscriptions/-/errors', {subscription}),
    get('subscriptions/-/letters', {subscription, error, search, after})]);
  return {errors, ...page};
}

export function render({place, overview, data, failure}) {
  const subscription = overview.subscriptions.find(each => each.name === place.subscription);
  if (!subscription) return [trail(), heading(place.subscription), h('section.card', empty('There is no subscription of this name.'))];
  const {name, letters, durable, here, holder} = subscription;
  return [
    trail(),
    h('div.title', heading(name), badges(subscription), h('div.buttons',
        durable && action('plain', 'Replay', null, () => replay(name)),
        durable && !here && !holder && action('plain', 'Retire', null, () => retire(subscription)),
        letters > 0 && action('primary', 'Redrive all', null, () => redriveAll(name, letters)))),
    h('div.about', reasons(subscription), h('p.faint.text', `Runs on ${runsOn(subscription)}`)),
    tiles([subscription]),
    letters === 0 ? h('section.card', empty('No dead letters.'))
        : data ? [kinds(place, data.errors, letters), list(data)] : h('section.card', pending(failure)),
  ];
}

function kinds({subscription, error}, errors, letters) {
  const others = letters - sum(errors, each => each.letters);
  return h('section.card', {'data-key': 'kinds'}, h('h3', 'By error'),
      h('ul.kinds', errors.toSorted((a, b) => (a.kind === '') - (b.kind === '')).map(each => h('li', {'data-key': each.kind},
          h('span.figure', number(each.letters)),
          h('progress', {max: letters, value: each.letters, 'aria-hidden': 'true'}),
          h('a.text', {href: to({subscription, error: each.kind}), 'aria-current': each.kind === error && 'true'}, errorKind(each.kind)),
          each.kind !== '' && action('small', 'Redrive these', errorKind(each.kind), () => redriveKind(subscription, each))))),
      errors.length === 50 && others > 0 && empty(`${number(others)} more have rarer errors.`));
}

function list({place, letters, next}) {
  const only = place.search ?? (place.error == null ? null : errorKind(place.error));
  return h('section.card', {'data-key': 'letters'},
      h('div.bar',
          h('h3.text', only == null ? 'Letters, oldest first' : `Letters: ${clip(only, 120)}`),
          only != null && h('a', {href: to({subscription: place.subscription})}, 'Show all'),
          pager(place, next)),
      letters.length ? letterTable(place.subscription, letters) : empty('No letters are left here.'));
}
