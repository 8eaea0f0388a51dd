// A page is a function that sets up its state and returns a view of it. Any change redraws it all,
// and lit-html touches only what differs. It writes values as text, never as markup.
import { render } from '../lib/lit-html/lit-html.js';
import { get } from './api.js';

export { html, nothing, render, svg } from '../lib/lit-html/lit-html.js';
export { keyed } from '../lib/lit-html/directives/keyed.js';
export { live } from '../lib/lit-html/directives/live.js';

let root;

export function mount(view) {
  root = view;
}

export function redraw() {
  render(root(), document.body);
}

/** Something fetched. It keeps its last value through a failure, and only the newest call counts. */
class Resource {
  value;
  error;
  busy = false;
  #fetch;
  #calls = 0;

  constructor(fetch) {
    this.#fetch = fetch;
    this.reload();
  }

  async reload() {
    const call = ++this.#calls;
    this.busy = true;
    const outcome = await this.#fetch().then((value) => ({ value, error: null }), (error) => ({ error }));
    if (call === this.#calls) {
      Object.assign(this, outcome, { busy: false });
      redraw();
    }
  }
}

/** Something that a button starts, and that cannot be started again while it runs. */
export class Action {
  busy = false;
  error;

  async run(work) {
    if (this.busy) return;
    Object.assign(this, { busy: true, error: null });
    redraw();
    try {
      await work();
    } catch (error) {
      this.error = error;
    }
    this.busy = false;
    redraw();
  }
}

/** One visit to a page. What it starts ends when the operator leaves. */
export class Page {
  #leaving = new AbortController();
  #resources = [];
  signal = this.#leaving.signal;

  constructor(params) {
    this.params = params;
  }

  load(fetch, everyMs) {
    const resource = new Resource(fetch);
    this.#resources.push(resource);
    if (everyMs) {
      const timer = setInterval(() => document.hidden || resource.busy || resource.reload(), everyMs);
      this.signal.addEventListener('abort', () => clearInterval(timer));
    }
    return resource;
  }

  /** One of the API's lists, a page at a time. `cursors` leads to the page that is shown. */
  list(url, params, everyMs) {
    let cursors = [];
    const fetch = async (wanted) => ({ ...(await get(url, { ...params, cursor: wanted.at(-1) })), cursors: wanted });
    const resource = this.load(() => fetch(cursors), everyMs);
    resource.turnTo = (wanted) => {
      cursors = wanted;
      resource.reload();
    };
    return resource;
  }

  refresh() {
    return this.signal.aborted || Promise.all(this.#resources.map((resource) => resource.reload()));
  }

  close() {
    this.#leaving.abort();
  }
}
