// Builds and updates the page. A string only ever becomes a text node or an attribute, never markup.

/** Makes an element of a selector such as "td.number". Children that are false or null are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const element = /^(svg|path)$/.test(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === 'onclick') element.onclick = value;
    else if (isShown(value)) element.setAttribute(name, value);
  }
  element.append(...rest.flat(Infinity).filter(isShown));
  return element;
}

const isShown = value => value !== false && value != null;

/**
 * Gives an element these children by changing only what differs, so that focus, selection and typed text survive. Children
 * with a key are matched by it: the row of one letter never turns into another's.
 */
export function show(parent, ...children) {
  const focused = document.activeElement;
  patchChildren(parent, [...h('div', children).childNodes]);
  if (focused !== document.activeElement && focused?.isConnected) focused.focus({preventScroll: true});
}

function patchChildren(parent, wanted) {
  const present = identify([...parent.childNodes]);
  const nodes = [...identify(wanted)].map(([key, node]) => present.has(key) ? patch(present.get(key), node) : node);
  const kept = new Set(nodes);
  present.forEach(node => kept.has(node) || node.remove());
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function identify(nodes) {
  const seen = new Map();
  return new Map(nodes.map(node => {
    const name = `${node.nodeName} ${node.dataset?.key ?? ''}`;
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return [`${seen.get(name)} ${name}`, node];
  }));
}

function patch(node, wanted) {
  if (node instanceof Text) {
    if (node.data !== wanted.data) node.data = wanted.data;
    return node;
  }
  node.getAttributeNames().filter(name => !wanted.hasAttribute(name)).forEach(name => node.removeAttribute(name));
  for (const {name, value} of wanted.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  node.onclick = wanted.onclick;
  patchChildren(node, [...wanted.childNodes]);
  return node;
}

export function query(parameters) {
  return new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null)).toString();
}

/** The address of a place in the page. */
export const to = place => '#' + query(place);
