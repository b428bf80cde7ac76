// Calls the JSON API. Every failure becomes an error with a sentence for a person.

import {query} from './dom.js';

let postHeaders = {};

export const get = (path, parameters = {}) => call(path, parameters, {}, 15, 'The console does not answer.');

export const post = (path, parameters = {}) => call(path, parameters, {method: 'POST', headers: postHeaders}, 60,
    'The console did not answer, so this may or may not have been done.');

export async function overview(since) {
  const answer = await get('overview', {since});
  postHeaders = answer.postHeaders;
  return answer;
}

async function call(path, parameters, options, seconds, silence) {
  // Without the name and password that the page's address may hold, which fetch refuses.
  const address = `${location.origin}${location.pathname}api/${path}?${query(parameters)}`;
  const response = await fetch(address, {...options, signal: AbortSignal.timeout(seconds * 1000)}).catch(() => {
    throw new Error(silence);
  });
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  const message = typeof body?.error === 'string' ? body.error
      : `Something other than the console answered, with status ${response.status}. Reload the page to sign in again.`;
  throw Object.assign(new Error(message), {status: response.status});
}
