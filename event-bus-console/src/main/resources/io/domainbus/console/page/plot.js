// Remembers the samples of the last minutes, and draws them.

import {h} from './dom.js';
import {duration, number} from './words.js';

const WIDTH = 120;
const HEIGHT = 30;
const SHORTEST_SPAN = 30_000;

/** For each series: what it counts, and the least that fills the height, so that a handful does not look like a flood. */
const SERIES = {rates: ['events a second', 1], lags: ['waiting events', 50], letterCounts: ['dead letters', 5]};

let times = [];
let series = new Map();

export const lastSample = () => times.at(-1) ?? 0;

export function addSamples(overview) {
  const now = Date.parse(overview.now);
  const all = [...times, ...overview.times];
  const isRecent = (value, i) => all[i] >= now - overview.span && all[i] <= now;
  series = new Map(overview.subscriptions.map(subscription => {
    const join = name => [...series.get(subscription.name)?.[name] ?? times.map(() => null), ...subscription[name]].filter(isRecent);
    return [subscription.name, Object.fromEntries(Object.keys(SERIES).map(name => [name, join(name)]))];
  }));
  times = all.filter(isRecent);
}

const span = () => Math.max(SHORTEST_SPAN, lastSample() - (times[0] ?? 0));

export const plottedTime = () => duration(span());

/** Draws the sum of one series of some subscriptions, from zero to its peak. */
export function plot(subscriptions, name) {
  const [unit, least] = SERIES[name];
  const lines = subscriptions.map(each => series.get(each.name)[name]);
  const points = times
      .map((time, i) => ({time, value: lines.reduce((sum, line) => line[i] == null ? sum : sum + line[i], null)}))
      .filter(point => point.value != null);
  const peak = Math.max(0, ...points.map(point => point.value));
  const x = point => (WIDTH - WIDTH * (lastSample() - point.time) / span()).toFixed(1);
  const y = point => (HEIGHT - 1 - (HEIGHT - 3) * point.value / Math.max(least, peak)).toFixed(1);
  const line = points.map(point => `${x(point)},${y(point)}`).join(' ');
  const description = `Peak of ${number(peak)} ${unit} in the last ${plottedTime()}`;
  return h(`span.plot.${peak > 0 ? name : 'flat'}`, {role: 'img', 'aria-label': description, title: description},
      h('svg', {viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: 'none'}, points.length > 1 && [
        h('path.area', {d: `M${line} V${HEIGHT} H${x(points[0])}Z`}),
        h('path.line', {d: `M${line}`})]));
}
