// The live stream.
import {$, clockTime, el, refreshSoon, showRows} from './ui.js';

const KEPT = 50;
let stream;
let arrived = [];
let latest = [];

/** Listens only while the tab is visible, since a browser has few connections to share among its tabs. */
export function followEvents() {
  stream?.close();
  if (document.hidden) return;
  stream = new EventSource('api/events');
  stream.onerror = () => stream.readyState === EventSource.CLOSED && setTimeout(followEvents, 3000);
  stream.onmessage = message => {
    if (arrived.push(JSON.parse(message.data)) === 1) requestAnimationFrame(show);
  };
}

/** Sorts by time, since word of a retry can overtake its event. */
function show() {
  latest = [...arrived.reverse(), ...latest].sort((a, b) => Date.parse(b.at) - Date.parse(a.at)).slice(0, KEPT);
  arrived = [];
  showRows($('events'), latest, row);
  refreshSoon();
}

function row({event, trouble, at}) {
  const correlation = event.correlationId.slice(-6);
  return el(trouble ? 'li.trouble' : 'li', {style: `--hue: ${parseInt(correlation, 16) % 360}`},
    el('time', {}, clockTime(at)),
    el('p', {title: `${event.aggregateId} v${event.version}`},
      el('strong', {}, event.type), ' ', trouble ? el('span.warn', {}, trouble) : el('bdi', {}, event.detail)),
    el('code.pill', {title: `Correlation ${event.correlationId}`}, correlation));
}
