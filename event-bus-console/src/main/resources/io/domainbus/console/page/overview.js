// The first view: every subscription and source at a glance.

import {h, to} from './dom.js';
import {badges, empty, heading, needsAttention, reasons, runsOn, table, tiles, time} from './parts.js';
import {plot} from './plot.js';
import {clip, count, duration, number} from './words.js';

const KINDS = {OUTBOX: 'Outbox', KAFKA: 'Kafka', COLLECTION: 'Synced collection', LETTERS: 'Dead-letter queue'};
const names = new Intl.Collator('en', {numeric: true});

const troubleFirst = parts => parts.toSorted((a, b) => needsAttention(b) - needsAttention(a) || names.compare(a.name, b.name));

export function render({overview: {subscriptions, sources}}) {
  return [
    verdict(subscriptions, sources),
    subscriptions.length > 0 && tiles(subscriptions),
    h('section.card', {'data-key': 'subscriptions'}, h('h3', 'Subscriptions'), subscriptions.length
        ? table('subscriptions', ['Name', 'State', 'Events a second', 'Waiting', 'Letters', 'Runs on'], troubleFirst(subscriptions).map(subscriptionRow))
        : empty('Each handler that the application subscribes will appear here, with its rate, lag and dead letters.')),
    sources.length > 0 && h('section.card', {'data-key': 'sources'}, h('h3', 'Sources of events'),
        table('sources', ['Name', 'State', 'Kind', 'Waiting', 'Last heard from'], troubleFirst(sources).map(sourceRow))),
  ];
}

function verdict(subscriptions, sources) {
  const troubled = [[subscriptions, 'subscription'], [sources, 'source']]
      .map(([parts, noun]) => [parts.filter(needsAttention).length, noun])
      .filter(([size]) => size > 0);
  if (troubled.length > 0) {
    const verb = troubled.length === 1 && troubled[0][0] === 1 ? 'needs' : 'need';
    return h('div.verdict.unwell', heading(`${troubled.map(each => count(...each)).join(' and ')} ${verb} attention`));
  }
  return subscriptions.length ? h('div.verdict.well', heading('All is well')) : h('div.verdict', heading('Nothing is subscribed yet'));
}

const lag = ({events, millis}) => h('span.figure', number(events), events > 0 && millis >= 1000 && h('small.faint', duration(millis)));

const firstSentence = text => clip(text.split('. ')[0], 200);

/** An instance's id is its host and process, and then what tells its restarts apart. */
const instance = id => id.replace(/:\p{AHex}+:\d+$/u, '');

function subscriptionRow(subscription) {
  const href = to({subscription: subscription.name});
  return h('tr', {'data-key': subscription.name},
      h('td.name', h('a.text', {href}, clip(subscription.name, 120))),
      h('td.wide', badges(subscription), reasons(subscription, firstSentence)),
      h('td', {'data-label': 'Events a second'}, h('div.plotted', plot([subscription], 'rates'), h('span.figure', number(subscription.rate)))),
      h('td', {'data-label': 'Waiting'}, h('div.plotted', plot([subscription], 'lags'), lag(subscription.lag))),
      h('td.count', {'data-label': 'Letters'}, subscription.letters ? h('a.error', {href, tabindex: -1}, number(subscription.letters)) : h('span.faint', '0')),
      h('td.holder.faint.text', {'data-label': 'Runs on', title: runsOn(subscription)}, instance(runsOn(subscription))));
}

function sourceRow(source) {
  return h('tr', {'data-key': `${source.kind} ${source.name}`},
      h('td.name.text', clip(source.name, 120)),
      h('td.wide', badges(source), reasons(source)),
      h('td', {'data-label': 'Kind'}, KINDS[source.kind]),
      source.kind === 'OUTBOX' ? h('td', {'data-label': 'Waiting'}, lag(source.backlog)) : h('td'),
      h(source.well ? 'td.when' : 'td.when.error', {'data-label': 'Last heard from'}, source.lastHeard ? time(source.lastHeard) : 'never'));
}
