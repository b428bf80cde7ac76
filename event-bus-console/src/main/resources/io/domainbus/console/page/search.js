// The letters of an aggregate, correlation or event, in every subscription.

import {get} from './api.js';
import {h, to} from './dom.js';
import {empty, heading, letterTable, pending, trail} from './parts.js';
import {clip} from './words.js';

export const load = ({search}) => get('letters', {search, limit: 10});

export function render({place: {search}, data, failure}) {
  const found = ({name, letters, next}) => h('section.card', {'data-key': name},
      h('div.bar',
          h('h3', h('a.text', {href: to({subscription: name})}, clip(name, 120))),
          next != null && h('a', {href: to({subscription: name, search})}, 'Show more')),
      letterTable(name, letters));
  return [
    trail(),
    h('div.title', heading(`Letters of ${clip(search, 200)}`)),
    !data ? h('section.card', pending(failure))
        : data.subscriptions.length ? data.subscriptions.map(found)
        : h('section.card', empty('No dead letter has this aggregate, correlation or event id. The whole id must match.')),
  ];
}
