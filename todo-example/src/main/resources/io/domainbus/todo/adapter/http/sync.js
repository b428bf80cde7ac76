// How a mirror fares, or on an origin how to start one.
import {$, count, el, setText, showRows} from './ui.js';

export function showFollowers({followers}) {
  setText($('sync-state'), `${count(followers, 'mirror')} on the live tail`);
  setText($('sync-summary'), 'This is the origin. For a read-only replica, start the jar again with:');
  setText($('sync-command'), `--port ${Number(location.port || 8080) + 1} --mirror ${location.origin}`);
}

export function showProgress({origin, strategy, state, todos, originTodos, sources}) {
  setText($('sync-state'), state);
  setText($('sync-summary'),
    `A read-only mirror of ${origin}, kept by ${strategy}: ${todos.toLocaleString('en')} of ${count(originTodos, 'todo')}.`);
  Object.assign($('sync-progress'), originTodos ? {max: originTodos, value: todos} : {max: 1, value: +(state === 'caught up')});
  showRows($('sources'), sources, ({name, state, applied, error}) => el('li', {},
    el('strong', {}, name), el('span.note', {}, `${state} · ${applied.toLocaleString('en')} applied`),
    error && el('p.bad', {}, error)));
}
