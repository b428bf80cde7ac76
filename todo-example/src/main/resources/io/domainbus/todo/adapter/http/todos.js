// The list, its name and its statistics.
import {$, button, call, command, el, showRows} from './ui.js';

const PAGE = 8;
let shown = PAGE;

export async function refreshTodos(readOnly) {
  const [todos, stats, settings] = await Promise.all([
    call('GET', `todos?last=${shown + 1}`), call('GET', 'stats'), call('GET', 'settings')]);
  showRows($('todos'), todos.reverse().slice(0, shown), todo => row(todo, readOnly));
  $('more').hidden = todos.length <= shown;
  $('statistics').textContent = Object.entries(stats).map(([what, n]) => `${n.toLocaleString('en')} ${what}`).join(' · ');
  $('list-title').disabled = readOnly;
  if (document.activeElement !== $('list-title')) $('list-title').value = settings.listTitle;
}

function row({id, title, status, version}, readOnly) {
  const changeable = !readOnly && status !== 'ARCHIVED';
  const editable = {
    contentEditable: 'plaintext-only',
    role: 'textbox',
    ariaLabel: 'Title',
    spellcheck: false,
    onkeydown: ({key, isComposing, target}) => {
      if (key !== 'Enter' || isComposing) return true;
      target.blur();
      return false;
    },
    onblur: async ({target}) => {
      const renamed = target.textContent !== title && await command('PATCH', `todos/${id}`, {title: target.textContent});
      if (!renamed) target.textContent = title;
    },
  };
  return el(`li.${status.toLowerCase()}`, {},
    el('button.tick', {
      ariaLabel: `Complete ${title}`,
      disabled: readOnly || status !== 'OPEN',
      onclick: () => command('POST', `todos/${id}/complete`),
    }),
    el('p', {dir: 'auto', ...changeable && editable}, title),
    el('code', {}, `v${version}`),
    changeable ? button('Archive', 'POST', `todos/${id}/archive`) : el('span.status', {}, status.toLowerCase()));
}

$('add').onsubmit = async event => {
  event.preventDefault();
  const title = $('title').value;
  $('title').value = '';
  if (!await command('POST', 'todos', {title})) $('title').value ||= title;
};
$('list-title').onchange = ({target}) => command('PUT', 'settings', {listTitle: target.value});
$('more').onclick = () => {
  shown += 4 * PAGE;
  dispatchEvent(new Event('stale'));
};
