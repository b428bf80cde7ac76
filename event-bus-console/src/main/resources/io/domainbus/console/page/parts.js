// The pieces that several views share.

import {discard, redriveAggregate} from './actions.js';
import {h, to} from './dom.js';
import {plot, plottedTime} from './plot.js';
import {clip, count, duration, exact, label, now, number, relative, withoutPackage} from './words.js';

export const time = value => h('time', {datetime: value, title: exact(value)}, relative(value));

export const heading = (...content) => h('h2.text', {tabindex: -1}, content);

export const trail = (...links) => h('nav.trail', {'aria-label': 'Breadcrumbs'},
    [['Overview', {}], ...links].map(([text, place]) => h('a.text', {href: to(place)}, clip(text, 80))));

export const empty = (...content) => h('p.empty', content);

/** What stands in for data that has not come. */
export const pending = failure => failure ? h('p.empty.error', {role: 'alert'}, failure.message) : empty('Loading…');

export const table = (kind, columns, rows) => h(`table.${kind}`,
    h('thead', h('tr', columns.map(column => h('th', {scope: 'col'}, column)))), h('tbody', rows));

export const needsAttention = part => !part.well;

export function badges(part) {
  return part.well ? h('span.badge.well', 'Well') : part.problems.map(problem => h('span.badge.unwell', label(problem.kind)));
}

export function reasons(part, shorten = text => text) {
  return part.problems.map(problem => h('p.reason.text', shorten(problem.reason),
      h('span.faint', {title: `Since ${exact(problem.since)}`}, ` · for ${duration(now() - Date.parse(problem.since))}`)));
}

export const runsOn = ({holder, here, durable}) => holder ?? (here && !durable ? 'this instance' : 'no instance');

export const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);

export function tiles(subscriptions) {
  const letters = sum(subscriptions, each => each.letters);
  const lag = sum(subscriptions, each => each.lag.events);
  const oldest = Math.max(0, ...subscriptions.map(each => each.lag.millis));
  const holding = subscriptions.filter(each => each.letters > 0).length;
  const tile = (kind, title, value, note, picture) => h(`div.tile.${kind}`, h('div', h('h3', title), h('strong', value), h('p.faint', note)), picture);
  return h('div.tiles',
      tile('rate', 'Events a second', number(sum(subscriptions, each => each.rate)), `plotted over ${plottedTime()}`, plot(subscriptions, 'rates')),
      tile('lag', 'Events waiting', number(lag), oldest >= 1000 ? `the oldest for ${duration(oldest)}` : 'keeping up', plot(subscriptions, 'lags')),
      tile(letters ? 'letters.some' : 'letters', 'Dead letters', number(letters),
          letters && subscriptions.length > 1 ? `in ${count(holding, 'subscription')}` : 'failed or parked events', plot(subscriptions, 'letterCounts')));
}

export const action = (kind, text, description, onclick) =>
    h(`button.action.${kind}`, {'data-key': text, 'aria-label': description && `${text} ${clip(description, 80)}`, onclick}, text);

export const letterTable = (subscription, letters) => table('letters', ['Aggregate', 'Event', 'Error', 'When', ''],
    letters.map(letter => h('tr', {'data-key': letter.eventId},
        h('td.name', h('a.text', {href: to({subscription, letter: letter.eventId})}, clip(letter.aggregateId, 120))),
        h('td.text', letter.eventName, h('span.faint', ` v${letter.aggregateVersion}`)),
        h('td.text.wide', letter.error
            ? [h('b', withoutPackage(letter.error.type)), ' ', clip(letter.error.message, 160)]
            : h('span.badge', 'Parked')),
        h('td.when', time(letter.attemptedAt)),
        h('td.row-buttons',
            action('small', 'Redrive', letter.aggregateId, () => redriveAggregate(subscription, letter)),
            action('small', 'Discard', `${letter.eventName} of ${letter.aggregateId}`, () => discard(subscription, letter))))));

/** A page knows only the one after it, so the way back is remembered. */
const pageBefore = new Map();

export function pager(place, next) {
  const page = after => to({...place, after});
  if (next != null) pageBefore.set(page(next), page(place.after));
  const link = (text, href) => h('a.button.small', {'data-key': text, href, 'aria-disabled': !href && 'true'}, text);
  return (next != null || place.after != null) && h('nav.pager', {'aria-label': 'Pages'},
      link('First', place.after != null && page(null)),
      link('Previous', pageBefore.get(page(place.after))),
      link('Next', next != null && page(next)));
}
