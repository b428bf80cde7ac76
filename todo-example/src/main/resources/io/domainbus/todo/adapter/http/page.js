// Keeps the panels fresh: once a second, and soon after an event or a command. Says so when it cannot.
import {refreshBus, showOutage} from './bus.js';
import {followEvents} from './events.js';
import {inTurn, read} from './server.js';
import {showFollowers, showProgress} from './sync.js';
import {refreshTodos} from './todos.js';
import {$, clockTime, refreshSoon, setText} from './ui.js';

let lastRefresh;
let failing = false;

async function refresh() {
  const instance = await read('api/instance');
  const mirror = instance.role === 'mirror';
  document.body.dataset.role = instance.role;
  if (mirror) {
    showProgress(instance);
  } else {
    showFollowers(instance);
    showOutage(instance);
  }
  await Promise.all([refreshTodos(mirror), refreshBus()]);
  return instance;
}

function refreshed({state, lastHeard}) {
  if (failing) followEvents(); // a stream does not notice that its connection has died silently
  failing = false;
  lastRefresh = Date.now();
  if (state === 'retrying') outOfDate('This mirror cannot read its origin.', lastHeard);
  else if (state === 'catching up') showState(state, 'warn');
  else showState('live', 'good');
}

function failed(error) {
  failing = true;
  outOfDate(error.message, lastRefresh);
}

function outOfDate(cause, since) {
  showState('out of date', 'bad', `This page is out of date. ${cause}${since ? ` The last news came at ${clockTime(since)}.` : ''}`);
}

function showState(state, tone, warning = '') {
  Object.assign($('connection'), {textContent: state, className: `pill ${tone}`});
  setText($('warning'), warning);
}

const pause = millis => new Promise(resolve => setTimeout(resolve, millis));
let wake;
addEventListener('stale', () => wake());
document.addEventListener('visibilitychange', () => {
  if (document.hidden && !$('warning').textContent) showState('connecting', '');
  followEvents();
  refreshSoon();
});
followEvents();

for (;;) {
  const due = Promise.race([pause(1000), new Promise(resolve => wake = resolve)]);
  const rested = pause(200);
  if (!document.hidden) await inTurn(refresh).then(refreshed, failed);
  await Promise.all([due, rested]);
}
