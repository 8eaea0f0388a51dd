import { get, may, path, put } from '../kit/api.js';
import { entriesTable, ordersTable } from '../kit/books.js';
import { askAdjustment, askCorrection } from '../kit/corrections.js';
import { ask } from '../kit/dialog.js';
import { time } from '../kit/format.js';
import {
  card, empty, header, link, money, networkName, orderLink, paged, pill, status, table, tabs, tile, when,
} from '../kit/parts.js';
import { html, nothing } from '../kit/view.js';
import { t, word } from '../kit/words.js';

const TABS = ['orders', 'ledger', 'withdrawals', 'bindings'];

/** The caches are promised to have caught up by then. */
const CACHES_SETTLE_MS = 2000;

export default function (page) {
  const { id } = page.params;
  const tab = TABS.includes(page.params.tab) ? page.params.tab : TABS[0];
  const url = path`/v1/users/${id}`;
  const profile = page.load(() => get(url));
  const balance = page.load(() => get(`${url}/balance`));
  const list = page.list(`${url}/${tab}`);
  const changed = () => [0, CACHES_SETTLE_MS].forEach((delay) => setTimeout(() => page.refresh(), delay));
  const views = { orders: ordersTable, ledger, withdrawals, bindings: (items) => bindings(items, id, changed) };

  const about = ({ level, blocked }) => html`${level ? t('user.level', { level }) : t('user.noLevel')}
    ${blocked ? pill(t('user.blocked'), 'bad') : nothing}`;
  const tools = ({ blocked }) => html`
    <button id="adjust" @click=${() => askAdjustment(id, changed)}>${t('fix.adjust')}</button>
    <button @click=${() => askCorrection('reprice', { userId: id }, t('user.allOrders', { id }), changed)}>
      ${word('correction', 'reprice')}</button>
    <button @click=${() => askBlock(url, !blocked, changed)}>${blocked ? t('user.unblock') : t('user.block')}</button>`;

  return () => html`
    ${header(t('user.title', { id }), profile.value && about(profile.value), may() && profile.value ? tools(profile.value) : nothing)}
    ${when(balance, (account) => html`<div class="tiles">
      ${['available', 'pending', 'frozen', 'withdrawn'].map((name) =>
        tile(word('account', name), money(account[`${name}Fen`]), word('accountHint', name)))}</div>`)}
    ${tabs(TABS.map((name) => [word('user', name), link('user', { id, tab: name }), name === tab]))}
    ${card(null, paged(list, views[tab], empty(t('user.nothing'))))}`;
}

function askBlock(url, blocked, done) {
  const label = blocked ? t('user.block') : t('user.unblock');
  const run = () => put(url, { blocked }).then(done);
  ask({ title: label, body: html`<p>${t('user.blockHint')}</p>`, confirm: label, danger: blocked, run });
}

const ledger = (entries) => entriesTable(entries, [
  t('column.cause'),
  (entry) => (entry.orderId ? orderLink(entry) : html`<span class="id">${entry.withdrawalId ?? '—'}</span>`),
]);

const withdrawals = (items) => table([
  [t('column.withdrawal'), (item) => item.id, 'id'],
  [t('column.requested'), (item) => time(item.requestedAt), 'time'],
  [t('column.payee'), ({ payee }) => html`${payee.name}<small>${word('method', payee.method)} · ${payee.account}</small>`],
  [t('column.status'), (item) => html`${status('withdrawal', item.status)}<small>${item.reason}</small>`],
  [t('column.amount'), (item) => money(item.amountFen), 'number'],
], items);

function bindings(items, fromUserId, done) {
  const reassign = ({ network, tag }) => html`<button class="small"
    @click=${() => askCorrection('reassign', { network, tag, fromUserId }, tag, done)}>${word('correction', 'reassign')}</button>`;
  return table([
    [t('column.network'), (binding) => networkName(binding.network)],
    [t('column.tag'), (binding) => binding.tag, 'id'],
    [t('match.from'), (binding) => (Date.parse(binding.from) > 0 ? time(binding.from) : t('common.ever')), 'time'],
    [t('match.until'), (binding) => time(binding.until), 'time'],
    ['', may() ? reassign : () => nothing, 'number'],
  ], items);
}
