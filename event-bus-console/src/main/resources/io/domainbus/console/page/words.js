// Numbers, times and errors as people read them.

const whole = new Intl.NumberFormat('en', {maximumFractionDigits: 0});
const fine = new Intl.NumberFormat('en', {maximumFractionDigits: 1});
const dates = new Intl.DateTimeFormat(undefined, {dateStyle: 'medium', timeStyle: 'long'});

let skew = 0;

/** Times are told by the server's clock, whatever this device's says. */
export function setClock(serverTime) {
  skew = Date.parse(serverTime) - Date.now();
}

export const now = () => Date.now() + skew;

export const number = value => (value < 10 ? fine : whole).format(value);

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

export function duration(millis) {
  const seconds = Math.max(0, Math.round(millis / 1000));
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172800 ? `${Math.round(seconds / 3600)} h` : count(Math.round(seconds / 86400), 'day');
}

export function relative(time) {
  const ahead = Date.parse(time) - now();
  if (Number.isNaN(ahead)) return time;
  if (Math.abs(ahead) < 2000) return 'now';
  return ahead > 0 ? `in ${duration(ahead)}` : `${duration(-ahead)} ago`;
}

export const exact = time => Number.isNaN(Date.parse(time)) ? time : dates.format(Date.parse(time));

/** Turns HOLDING_LETTERS into "Holding letters". */
export const label = constant => constant[0] + constant.slice(1).toLowerCase().replaceAll('_', ' ');

export const withoutPackage = text => text.replace(/^(?:[a-z_][\w]*\.)+(?=[A-Z])/, '');

export const errorKind = kind => kind === '' ? 'Parked behind a failed event' : withoutPackage(kind);

export const clip = (text, length) => text.length > length ? text.slice(0, length).toWellFormed() + '…' : text;
