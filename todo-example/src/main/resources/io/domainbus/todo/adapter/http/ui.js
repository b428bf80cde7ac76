// What every panel needs. Strings only ever become text nodes, so nothing that a user wrote can become markup.

export const $ = id => document.getElementById(id);

/** Makes an element from "tag.class.class", its properties, and its children, of which false ones are left out. */
export function el(selector, properties, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...children.filter(Boolean));
  return element;
}

/** Shows a row per item. An unchanged item keeps its row, and with it the focus and any click in progress. */
export function showRows(list, items, makeRow) {
  const existing = new Map([...list.children].map(row => [row.shown, row]));
  const rows = items.map(item => {
    const shown = JSON.stringify(item);
    return existing.get(shown) ?? Object.assign(makeRow(item), {shown});
  });
  [...list.children].filter(row => !rows.includes(row)).forEach(row => row.remove());
  rows.forEach((row, i) => list.children[i] === row || list.insertBefore(row, list.children[i] ?? null));
}

export const count = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;

/** Shortens "todo-0661…a1b2c3" to "todo-a1b2c3". */
export const shortId = id => id.replace(/^todo-\w+(\w{6})$/, 'todo-$1');

export async function call(method, path, body) {
  const response = await fetch('api/' + path, {method, body: JSON.stringify(body)});
  const json = await response.json();
  if (!response.ok) throw new Error(json.message);
  return json;
}

let problemTimer;

/** Sends a command, shows why if it fails, and asks for a refresh. Returns whether it succeeded. */
export async function command(method, path, body) {
  clearTimeout(problemTimer);
  try {
    await call(method, path, body);
    $('problem').hidden = true;
    return true;
  } catch (error) {
    Object.assign($('problem'), {textContent: error.message, hidden: false});
    problemTimer = setTimeout(() => $('problem').hidden = true, 6000);
    return false;
  } finally {
    dispatchEvent(new Event('stale'));
  }
}

export const button = (label, method, path) => el('button', {onclick: () => command(method, path)}, label);
