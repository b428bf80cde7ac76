// Keeps the panels fresh: once a second, and soon after an event or a command.
import {refreshBus} from './bus.js';
import {followEvents} from './events.js';
import {refreshTodos} from './todos.js';
import {$, call, command, count, el, showRows} from './ui.js';

async function refresh() {
  const instance = await call('GET', 'instance');
  const mirror = instance.role === 'mirror';
  document.body.className = instance.role;
  (mirror ? showMirror : showOrigin)(instance);
  await Promise.all([refreshTodos(mirror), refreshBus()]);
}

function showOrigin({notificationsBroken, outboxBacklog, followers}) {
  if (!switching) $('broken').checked = notificationsBroken;
  $('outbox').textContent = `${count(outboxBacklog, 'event')} in the outbox`;
  $('sync-state').textContent = `${count(followers, 'mirror')} on the live tail`;
  $('sync-summary').replaceChildren(
    'This is the origin. For a read-only replica, start the jar again with:',
    el('code', {}, `--port ${Number(location.port || 8080) + 1} --mirror ${location.origin}`));
}

function showMirror({origin, strategy, state, todos, originTodos, sources}) {
  $('sync-state').textContent = state;
  $('sync-summary').textContent =
    `A read-only mirror of ${origin}, kept by ${strategy}: ${todos.toLocaleString('en')} of ${count(originTodos, 'todo')}.`;
  Object.assign($('sync-progress'), originTodos ? {max: originTodos, value: todos} : {max: 1, value: +(state === 'caught up')});
  showRows($('sources'), sources, ({name, state, applied, error}) => el('li', {},
    el('strong', {}, name), el('span.note', {}, `${state} · ${applied.toLocaleString('en')} applied`),
    error && el('p.bad', {}, error)));
}

let switching = false;
$('broken').onchange = async ({target}) => {
  switching = true;
  await command('PUT', 'notifications', {broken: target.checked});
  switching = false;
};

const pause = millis => new Promise(resolve => setTimeout(resolve, millis));
let wake;
addEventListener('stale', () => wake());
document.addEventListener('visibilitychange', followEvents);
followEvents();

for (;;) {
  const due = Promise.race([pause(1000), new Promise(resolve => wake = resolve)]);
  const rested = pause(200);
  if (!document.hidden) {
    const [textContent, className] = await refresh().then(() => ['live', 'pill good'], () => ['offline', 'pill bad']);
    Object.assign($('connection'), {textContent, className});
  }
  await Promise.all([due, rested]);
}
