// One letter, with the event that holds up its aggregate and all that waits behind that.

import {discard, redriveAggregate} from './actions.js';
import {get} from './api.js';
import {h, to} from './dom.js';
import {action, empty, heading, letterTable, pager, pending, time, trail} from './parts.js';
import {clip, count, exact, number} from './words.js';

export const load = ({subscription, letter, after}) => get('subscriptions/-/letters/-', {subscription, event: letter, after});

export function render({place, data: letter, failure}) {
  const {subscription} = place;
  const way = trail([subscription, {subscription}]);
  if (!letter) {
    return [way, heading('Letter'), h('section.card', failure?.status === 404
        ? empty('This letter is gone: it has been handled or discarded. ', h('a', {href: to({subscription})}, 'See the other letters.'))
        : pending(failure))];
  }
  const {first, letters, next, nextAttempt} = letter.aggregate;
  return [
    way,
    h('div.title', heading(clip(letter.aggregateId, 500)),
        h('div.buttons', action('primary', 'Redrive aggregate', null, () => redriveAggregate(subscription, letter)))),
    h('div.about', h('p.next', `${count(letter.aggregate.count, 'letter')}. `,
        nextAttempt ? ['The next attempt is ', time(nextAttempt), '.'] : 'No attempt is planned: it waits for you to redrive or discard.')),
    card(subscription, first.error ? 'First failed event' : 'First event', first),
    letter.eventId !== first.eventId && card(subscription, 'The event that you chose', letter),
    letter.aggregate.count > 1 && h('section.card', {'data-key': 'letters'},
        h('div.bar', h('h3', `Behind it: ${number(letter.aggregate.count - 1)}`), pager(letter.place, next)),
        letterTable(subscription, letters.filter(each => each.eventId !== first.eventId))),
  ];
}

function card(subscription, title, letter) {
  const fact = (term, value) => value != null && h('div', h('dt.text', term), h('dd.text', value));
  const found = id => id && h('a', {href: to({search: id})}, clip(id, 500));
  const block = (term, text) => [h('h4', term), h('pre.text', {tabindex: 0}, text)];
  return h('section.card.letter', {'data-key': letter.eventId},
      h('div.bar', h('h3', title), action('small', 'Discard', null, () => discard(subscription, letter))),
      letter.error && h('p.failure.text', h('b', letter.error.type), h('br'), letter.error.message),
      h('dl',
          fact('Event', `${letter.eventName}, version ${letter.aggregateVersion}`),
          fact('Event id', letter.eventId),
          fact('Correlation id', found(letter.correlationId)),
          fact('Caused by', found(letter.causationId)),
          fact('Triggered by', letter.triggeredBy),
          fact('Occurred', exact(letter.occurredAt)),
          fact(letter.error ? 'Last failed' : 'Parked', exact(letter.attemptedAt)),
          fact('Attempts', number(letter.attempts)),
          Object.entries(letter.headers ?? {}).map(([name, value]) => fact(`Header ${name}`, value))),
      letter.error && block('Stack trace', letter.error.stackTrace),
      letter.payload == null ? h('p.faint', 'The payload is hidden. The application can switch it on with showPayloads().') : block('Payload', letter.payload));
}
