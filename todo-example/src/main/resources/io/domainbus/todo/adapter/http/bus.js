// Subscriptions and dead letters.
import {$, button, call, count, el, shortId, showRows} from './ui.js';

const SECONDS_CHARTED = 30;
const charts = new Map();

export async function refreshBus() {
  const bus = await call('GET', 'bus');
  const subscriptions = bus.subscriptions.map(each => ({...each, rates: sample(each.name, each.stats.handled)}));
  showRows($('subscriptions'), subscriptions, subscription);
  showRows($('dead-letters'), bus.deadLetters, deadLetter);
  const hidden = bus.deadLetterCount > bus.deadLetters.length;
  $('letter-count').textContent = bus.deadLetterCount
    ? (hidden ? `the oldest ${bus.deadLetters.length} of ` : '') + count(bus.deadLetterCount, 'letter') : '';
}

/** Notes a subscription's count about once a second, and returns its recent events per second. */
function sample(name, handled) {
  const now = performance.now() / 1000;
  const last = charts.get(name) ?? {at: now, handled, rates: Array(SECONDS_CHARTED).fill(0)};
  const rate = Math.max(0, handled - last.handled) / (now - last.at);
  charts.set(name, now - last.at < 0.9 ? last : {at: now, handled, rates: [...last.rates.slice(1), rate]});
  return charts.get(name).rates;
}

function subscription({name, buffer, capacity, stats, stalled, rates}) {
  const figure = (n, label, tone) => el(n && tone ? `span.${tone}` : 'span', {}, el('b', {}, n.toLocaleString('en')), ' ' + label);
  return el('li', {},
    el('div.name', {}, el('strong', {}, name), el('code.pill', {}, buffer)),
    chart(rates),
    el('div.figures', {},
      figure(stats.handled, 'handled'), figure(stats.retries, 'retried', 'warn'),
      stats.dropped && figure(stats.dropped, 'dropped'), stats.deadLettered && figure(stats.deadLettered, 'dead', 'bad')),
    el('div.fill', {},
      capacity && el('progress', {max: capacity, value: stats.pending, ariaLabel: 'Buffer fill'}),
      el('span', {}, capacity ? `${stats.pending} / ${capacity}` : 'no buffer')),
    ...stalled.map(stall));
}

function chart(rates) {
  const peak = Math.max(3, ...rates);
  const bars = rates.map(rate => el(rate ? 'i.busy' : 'i', {style: `height: ${100 * rate / peak}%`}));
  return el('div.chart', {title: `Events handled per second, over ${SECONDS_CHARTED} seconds`},
    el('div', {}, ...bars), el('span', {}, `${Math.round(rates.at(-1))}/s`));
}

function stall({aggregateId, state, attempts, waiting, secondsToNextAttempt}) {
  return el(state === 'DEAD_LETTERED' ? 'p.stall.bad' : 'p.stall.warn', {},
    el('code', {}, shortId(aggregateId)),
    ` ${state.toLowerCase().replaceAll('_', ' ')} after ${count(attempts, 'attempt')}`,
    waiting && ` · ${waiting} waiting`,
    secondsToNextAttempt !== null && ` · next try in ${secondsToNextAttempt} s`);
}

function deadLetter({subscription, event, error, attempts}) {
  const letters = `subscriptions/${encodeURIComponent(subscription)}/dead-letters`;
  return el('li', {},
    el('div', {},
      el('p', {}, el('strong', {}, event.type), ' ', el('bdi', {}, event.detail)),
      el('p.note', {}, `${subscription} · ${shortId(event.aggregateId)} v${event.version}`, error !== null && ` · ${count(attempts, 'attempt')}`),
      error === null ? el('p.warn', {}, 'Parked behind the letter before it') : el('p.bad', {}, error)),
    error !== null && button('Redrive', 'POST', `${letters}/redrive?aggregateId=${encodeURIComponent(event.aggregateId)}`),
    button('Discard', 'DELETE', `${letters}/${event.eventId}`));
}
