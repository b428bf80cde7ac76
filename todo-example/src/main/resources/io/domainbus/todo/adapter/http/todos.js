// The list, its name and its statistics.
import {Editor} from './editor.js';
import {Row} from './row.js';
import {command, read} from './server.js';
import {$, arrange, refreshSoon, setText} from './ui.js';

const PAGE = 8;
/** No row moves for so long after the pointer has been busy in the list, so that a click hits what it was aimed at. */
const STILL_MILLIS = 1_000;

const rows = new Map();
let shown = PAGE;
let stillUntil = 0;

const listTitle = new Editor('Title of the list',
  async listTitle => (await command('PUT', 'api/settings', {listTitle}))?.listTitle);
$('list-title').append(listTitle.element);

export async function refreshTodos(readOnly) {
  const statuses = $('archived').checked ? 'status=ARCHIVED' : 'status=OPEN&status=COMPLETED';
  const [todos, stats, settings] = await Promise.all([
    read(`api/todos?${statuses}&last=${shown + 1}`), read('api/stats'), read('api/settings')]);
  todos.forEach(todo => rows.get(todo.id)?.show(todo));
  if (performance.now() >= stillUntil) {
    list(todos.slice(-shown), readOnly);
    $('more').hidden = todos.length <= shown;
  }
  setText($('statistics'), Object.entries(stats).map(([what, n]) => `${n.toLocaleString('en')} ${what}`).join(' · '));
  listTitle.show(settings.listTitle, !readOnly);
}

/** Lists the todos, newest first, and with them any that is being edited. */
function list(todos, readOnly) {
  const ids = new Set(todos.map(todo => todo.id));
  rows.forEach((row, id) => ids.has(id) || row.isBeingEdited || rows.delete(id));
  todos.forEach(todo => rows.has(todo.id) || rows.set(todo.id, new Row(todo, readOnly)));
  arrange($('todos'), [...rows.keys()].sort().reverse().map(id => rows.get(id).element));
  $('todos').dataset.empty = $('archived').checked ? 'Nothing is archived.' : 'Nothing to do.';
}

function show(number) {
  shown = number;
  stillUntil = 0;
  refreshSoon();
}

$('todos').onpointermove = $('todos').onpointerdown = () => stillUntil = performance.now() + STILL_MILLIS;
$('more').onclick = () => show(shown + 4 * PAGE);
$('archived').onchange = () => show(PAGE);
$('add').onsubmit = async event => {
  event.preventDefault();
  const title = $('title').value;
  if (!title) return;
  $('title').value = '';
  if (await command('POST', 'api/todos', {title})) {
    $('archived').checked = false;
    show(shown);
  } else {
    $('title').value = `${title} ${$('title').value}`.trim();
  }
};
