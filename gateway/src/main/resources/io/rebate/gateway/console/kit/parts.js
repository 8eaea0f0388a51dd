// The pieces that pages are made of.
import { may, queryOf } from './api.js';
import { yuan } from './format.js';
import { icon } from './icons.js';
import { html, nothing } from './view.js';
import { t, word } from './words.js';

/** A tile holds this many characters at full size. */
const LONG_FIGURE = 13;

const TONES = {
  good: ['settled', 'paidOut', 'running', 'done'],
  warn: ['requested', 'open', 'paying', 'restarting', 'initializing', 'created'],
  bad: ['invalid', 'rejected', 'failed', 'failing', 'returned', 'absent', 'canceled'],
  info: ['approved', 'confirmed', 'received', 'succeeded'],
};

export const link = (name, params) => `#/${name}${queryOf(params)}`;

export const header = (title, hint, tools) => html`
  <header class="heading"><div><h1>${title}</h1><p>${hint}</p></div><div class="tools">${tools}</div></header>`;

export const card = (title, body, tools) => html`
  <section class="card">
    ${title ? html`<header><h2>${title}</h2><div class="tools">${tools}</div></header>` : nothing}${body}
  </section>`;

export const tile = (label, value, note) => html`<div class="tile">
  <span>${label}</span><strong ?data-long=${value.length > LONG_FIGURE}>${value}</strong><small>${note}</small></div>`;

export const empty = (title, hint, symbol = 'letters') =>
  html`<div class="empty">${icon(symbol)}<strong>${title}</strong><p>${hint}</p></div>`;

export const notice = (tone, content) => html`
  <div class="notice ${tone}" role=${tone === 'bad' ? 'alert' : 'status'}>
    ${icon(tone === 'good' ? 'check' : 'alert')}<div>${content}</div></div>`;

export const pill = (text, tone = '') => html`<span class="pill ${tone}">${text}</span>`;

export function status(section, value) {
  const meaning = section === 'withdrawal' && value === 'paid' ? 'paidOut' : value;
  return pill(word(section, value), Object.keys(TONES).find((tone) => TONES[tone].includes(meaning)));
}

export const money = (fen) => html`<span class="money ${fen < 0n ? 'minus' : fen ? '' : 'zero'}">${yuan(fen)}</span>`;

export const networkName = (name) => html`<span class="network" data-network=${name}>${word('network', name)}</span>`;

export function userLink(id) {
  if (!id) return '—';
  return may('support') ? html`<a class="id" href=${link('user', { id })}>${id}</a>` : html`<span class="id">${id}</span>`;
}

export const orderLink = ({ network, orderId }) =>
  html`<a class="id" href=${link('order', { network, id: orderId })}>${orderId}</a>`;

/** Label and value; a pair with no value is left out. */
export const facts = (pairs) => html`<dl class="facts">
  ${pairs.filter(([, value]) => value != null).map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;

/** Each tab is [text, address, whether it is the current one]. */
export const tabs = (all) => html`<nav class="tabs">${all.map(([text, href, current]) =>
  html`<a href=${href} aria-current=${current ? 'page' : nothing}>${text}</a>`)}</nav>`;

/** Each column is [heading, the cell of a row, class]. */
export const table = (columns, rows) => html`<div class="scroll"><table>
  <thead><tr>${columns.map(([heading, , kind]) => html`<th scope="col" class=${kind ?? ''}>${heading}</th>`)}</tr></thead>
  <tbody>${rows.map((row) =>
    html`<tr>${columns.map(([, cell, kind]) => html`<td class=${kind ?? ''}>${cell(row)}</td>`)}</tr>`)}</tbody>
  </table></div>`;

/** The cause in the operator's language, and then the gateway's own words. */
export function failure(error, retry) {
  if (!error) return nothing;
  return notice('bad', html`<b>${word('error', error.code ?? 'internal_error')}</b> <span>${error.message}</span>
    ${retry ? html`<button class="small" @click=${retry}>${t('common.retry')}</button>` : nothing}`);
}

/** A resource while it loads, when it has failed, and when it is there. */
export function when(resource, view) {
  const { value, error } = resource;
  if (value === undefined && !error) {
    return html`<div class="loading" role="status" aria-label=${t('common.loading')}><i></i><i></i><i></i></div>`;
  }
  return html`${failure(error, () => resource.reload())}
    ${value?.stale ? notice('warn', t('common.stale')) : nothing}${value === undefined ? nothing : view(value)}`;
}

export const pager = (number, back, forth) => (back || forth ? html`<footer class="pager">
  <span>${t('common.page', { n: number })}</span>
  <button class="small" ?disabled=${!back} @click=${back || nothing}>${t('common.previous')}</button>
  <button class="small" ?disabled=${!forth} @click=${forth || nothing}>${t('common.next')}</button></footer>` : nothing);

export const paged = (list, view, whenEmpty) => when(list, ({ items, next, cursors }) => html`
  ${items.length ? view(items) : whenEmpty}
  ${pager(
    cursors.length + 1,
    cursors.length > 0 && (() => list.turnTo(cursors.slice(0, -1))),
    next && (() => list.turnTo([...cursors, next])),
  )}`);

/** A listener that gives a form's fields, trimmed, to `use`. */
export const submitted = (use) => (event) => {
  event.preventDefault();
  use(Object.fromEntries([...new FormData(event.target)].map(([name, value]) => [name, value.trim()])));
};

export const field = (label, control, hint) =>
  html`<label class="field"><span>${label}</span>${control}${hint ? html`<small>${hint}</small>` : nothing}</label>`;

export const reasonField = () =>
  field(t('common.reason'), html`<input name="reason" maxlength="500" autocomplete="off" required>`);
