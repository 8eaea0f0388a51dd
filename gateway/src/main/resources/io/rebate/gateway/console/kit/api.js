// Calls to the gateway's public API. An amount is a BigInt from the wire to the screen and back.
const TIMEOUT_MS = 30_000;
const MOST_FAILED_POLLS = 10;

/** The key lives as long as the tab, and is sent to the gateway alone. */
export const session = { key: sessionStorage.getItem('key'), me: null };

export class Problem extends Error {
  constructor(code, detail = '') {
    super(detail);
    this.code = code;
  }
}

export const may = (...roles) => ['admin', ...roles].includes(session.me?.role);

export async function signIn(key) {
  // A header cannot carry anything else, and fetch would fail as if the gateway were away.
  if (!/^[ -~]+$/.test(key)) throw new Problem('unauthorized');
  session.key = key;
  session.me = await get('/v1/me');
  sessionStorage.setItem('key', key);
}

export function signOut() {
  sessionStorage.removeItem('key');
  location.reload();
}

/** A tag for paths, which escapes each value. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

export function queryOf(params = {}) {
  const given = Object.entries(params).filter(([, value]) => value != null && value !== '');
  return given.length ? `?${new URLSearchParams(given)}` : '';
}

export const get = (url, params) => call('GET', url + queryOf(params));
export const post = (url, body, headers) => call('POST', url, body, headers);
export const put = (url, body, headers) => call('PUT', url, body, headers);

export async function download(url, params) {
  const response = await send('GET', url + queryOf({ ...params, format: 'csv' }));
  const anchor = document.createElement('a');
  anchor.download = response.headers.get('Content-Disposition').match(/filename="(.*)"/)[1];
  anchor.href = URL.createObjectURL(await response.blob());
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), TIMEOUT_MS);
}

/** Asks again while the status is `running`, and returns the last answer. */
export async function follow(first, url, signal, onProgress = () => {}) {
  let latest = first;
  let failures = 0;
  while (latest.status === 'running' && !signal.aborted) {
    onProgress(latest);
    await new Promise((resolve) => setTimeout(resolve, 500));
    try {
      latest = await get(url);
      failures = 0;
    } catch (error) {
      if (++failures > MOST_FAILED_POLLS) throw error;
    }
  }
  return latest;
}

async function call(method, url, body, headers) {
  const response = await send(method, url, body, headers);
  if (response.status === 204) return null;
  const answer = JSON.parse(await response.text(), exactAmounts);
  return response.headers.has('X-Stale') ? { ...answer, stale: true } : answer;
}

async function send(method, url, body, headers) {
  // Relative, so that a proxy may serve the gateway under a prefix.
  const response = await fetch(`..${url}`, {
    method,
    headers: { Authorization: `Bearer ${session.key}`, ...headers },
    body: typeof body === 'object' ? JSON.stringify(body, amountsAsDigits) : body,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new Problem(method === 'GET' ? 'no_answer' : 'outcome_unknown');
  });
  if (response.ok) return response;
  if (response.status === 401 && session.me) signOut();
  const problem = await response.json().catch(() => ({ detail: `HTTP ${response.status}` }));
  if (response.status >= 500 && method !== 'GET') throw new Problem('outcome_unknown', problem.detail);
  throw new Problem(problem.code ?? 'unavailable', problem.detail);
}

function exactAmounts(key, value, context) {
  return typeof value === 'number' && key.endsWith('Fen') ? BigInt(context.source) : value;
}

const amountsAsDigits = (key, value) => (typeof value === 'bigint' ? String(value) : value);
