// Keeps the page current, and says so when it is not. The address names the view, so links and the back button work.

import {showRedrives} from './actions.js';
import * as api from './api.js';
import {h, show, to} from './dom.js';
import * as letterView from './letter.js';
import * as overviewView from './overview.js';
import {needsAttention} from './parts.js';
import {addSamples, lastSample} from './plot.js';
import * as searchView from './search.js';
import * as subscriptionView from './subscription.js';
import {duration, setClock} from './words.js';

const POLL = 2000;
const POLL_IN_A_REDRIVE = 500;
const STALE_AFTER = 7000;
const RELOAD_AFTER = 10_000;

const main = document.querySelector('main');
const opened = Date.now();

let overview;
let heard = 0;
let silence;

/** What is being looked at: {view, place, data, failure}. The data of the page before stays until the next has come. */
let visit;

function go() {
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const view = place.subscription == null ? (place.search == null ? overviewView : searchView)
      : place.letter == null ? subscriptionView : letterView;
  const stays = visit?.view === view && ['subscription', 'letter', 'search'].every(part => visit.place[part] === place[part]);
  visit = {view, place, data: stays ? visit.data : undefined, wantsFocus: Boolean(visit) && !stays};
  if (!stays) scrollTo(0, 0);
  render();
  load();
}

/** Letters cost more than the overview, so they are read again only when they seem to have changed, or now and then. */
async function load() {
  const mine = visit;
  if (!overview || !mine.view.load || mine.loading) return;
  const state = JSON.stringify([overview.redrives,
    overview.subscriptions.filter(each => each.name === (mine.place.subscription ?? each.name)).map(each => each.letters)]);
  if (mine.state === state && Date.now() - mine.loaded < RELOAD_AFTER) return;
  Object.assign(mine, {loading: true, state, loaded: Date.now()});
  try {
    Object.assign(mine, {data: {...await mine.view.load(mine.place), place: mine.place, heard: Date.now()}, failure: undefined});
  } catch (failure) {
    Object.assign(mine, {failure, state: undefined, data: failure.status === 404 ? undefined : mine.data});
  }
  mine.loading = false;
  if (mine === visit) render();
}

let polling = false;
let timer;

async function poll() {
  if (polling) return;
  polling = true;
  clearTimeout(timer);
  try {
    overview = await api.overview(lastSample());
    [heard, silence] = [Date.now(), undefined];
    setClock(overview.now);
    addSamples(overview);
    load();
  } catch (failure) {
    silence = failure.message;
  }
  polling = false;
  const redriving = overview?.redrives.some(redrive => redrive.state === 'RUNNING' && redrive.here);
  if (!document.hidden) timer = setTimeout(poll, redriving ? POLL_IN_A_REDRIVE : POLL);
  render();
}

function render() {
  showFreshness();
  if (!overview) return;
  const hadFocus = main.contains(document.activeElement);
  document.body.classList.toggle('read-only', overview.readOnly);
  show(main, h('div', {'data-key': visit.place.subscription ?? ''}, visit.view.render({...visit, overview})));
  showRedrives(overview);
  if (visit.wantsFocus || (hadFocus && !main.contains(document.activeElement))) main.querySelector('h2').focus({preventScroll: true});
  visit.wantsFocus = false;
}

function showFreshness() {
  const oldData = visit.failure && visit.data;
  const age = Date.now() - (oldData?.heard ?? (heard || opened));
  const reason = silence ?? (oldData && visit.failure.message);
  const stale = reason !== undefined || age > STALE_AFTER;
  const troubled = overview ? [...overview.subscriptions, ...overview.sources].filter(needsAttention).length : 0;
  const banner = document.querySelector('#stale');
  banner.hidden = !stale;
  show(banner, `${reason ?? 'The console does not answer.'} ${heard ? `What you see is ${duration(age)} old.` : ''} Trying again.`);
  show(document.querySelector('#freshness'), stale ? 'Out of date' : heard ? 'Live' : 'Connecting');
  document.body.classList.toggle('stale', stale);
  document.title = `${stale ? '(out of date) ' : troubled ? `(${troubled}) ` : ''}Domainbus console`;
}

document.querySelector('#search').onsubmit = event => {
  event.preventDefault();
  location.hash = to({search: event.target.elements.id.value.trim()});
};
addEventListener('hashchange', go);
addEventListener('acted', () => {
  visit.state = undefined;
  poll();
});
document.addEventListener('visibilitychange', () => document.hidden || poll());
setInterval(showFreshness, 1000);
go();
poll();
