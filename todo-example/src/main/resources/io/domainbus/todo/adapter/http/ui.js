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

/** Makes the rows a list's children. One that stays is not touched, so it keeps the focus and any click in progress. */
export function arrange(list, rows) {
  const staying = new Set(rows);
  [...list.children].filter(row => !staying.has(row)).forEach(row => row.remove());
  rows.forEach((row, i) => list.children[i] === row || list.insertBefore(row, list.children[i] ?? null));
}

/** Shows a row per item. An unchanged item keeps its row. */
export function showRows(list, items, makeRow) {
  const existing = new Map([...list.children].map(row => [row.shown, row]));
  arrange(list, items.map(item => {
    const shown = JSON.stringify(item);
    return existing.get(shown) ?? Object.assign(makeRow(item), {shown});
  }));
}

/** Leaves the same text alone, since writing it would move the caret, end a selection, and be read aloud again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const count = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;

export const clockTime = time => new Date(time).toLocaleTimeString('en-GB');

export const refreshSoon = () => dispatchEvent(new Event('stale'));
