// Requests. Each has a time limit, and fails with a sentence for a person.
import {$, refreshSoon} from './ui.js';

const READ_MILLIS = 5_000;
const COMMAND_MILLIS = 15_000;

async function call(method, path, body, signal) {
  let response, text;
  try {
    response = await fetch(path, {method, body: JSON.stringify(body), signal});
    text = await response.text();
  } catch {
    throw new Error(signal.aborted ? 'The server does not answer.' : 'The server cannot be reached.');
  }
  const json = response.headers.get('Content-Type')?.includes('json') && JSON.parse(text);
  if (response.ok && json) return json;
  throw Object.assign(new Error(json.message ?? `The server answered with status ${response.status}.`), {status: response.status});
}

export const read = path => call('GET', path, undefined, AbortSignal.timeout(READ_MILLIS));

let turn = Promise.resolve();

/** Runs a task after those before it. So quick clicks take effect in their order, and no old answer replaces a newer one. */
export const inTurn = task => turn = turn.then(task, task);

let problemTimer;

/** Sends a command. Returns the answer, or else shows why there is none. `recover` may turn a failure into an answer. */
export function command(method, path, body, recover) {
  const signal = AbortSignal.timeout(COMMAND_MILLIS);
  $('problem').hidden = true;
  return inTurn(() => call(method, path, body, signal).catch(recover)).catch(showProblem).finally(refreshSoon);
}

function showProblem({message, status}) {
  const textContent = status ? message : `${message} The change may not have been saved.`;
  Object.assign($('problem'), {textContent, hidden: false});
  clearTimeout(problemTimer);
  problemTimer = setTimeout(() => $('problem').hidden = true, 10_000);
}
