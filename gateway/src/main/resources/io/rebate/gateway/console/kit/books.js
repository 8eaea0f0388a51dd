// Tables of orders and ledger entries, which several pages show.
import { signedYuan, time } from './format.js';
import { money, networkName, orderLink, pill, status, table } from './parts.js';
import { html, nothing } from './view.js';
import { t, word } from './words.js';

export const orderStatus = (order) =>
  html`${status('status', order.status)} ${order.disputed ? pill(t('order.disputed'), 'warn') : nothing}`;

export const ordersTable = (orders, ...more) => table([
  [t('column.order'), (order) => html`${orderLink(order)}<small class="title">${order.title}</small>`],
  [t('column.network'), (order) => networkName(order.network)],
  ...more,
  [t('column.created'), (order) => time(order.createdAt), 'time'],
  [t('column.status'), (order) => html`${orderStatus(order)}<small>${word('waiting', order.waitingFor ?? '')}</small>`],
  [t('column.paid'), (order) => money(order.paidFen), 'number'],
  [t('column.rebate'), (order) => money(order.rebateFen), 'number'],
], orders);

function change({ from, to, amountFen }) {
  if (to === 'available') return html`<span class="money plus">${signedYuan(amountFen)}</span>`;
  return money(from === 'available' ? -amountFen : amountFen);
}

export const entriesTable = (entries, about) => table([
  [t('column.time'), (entry) => time(entry.at), 'time'],
  [t('column.kind'), (entry) => html`${word('entry', entry.kind)}
    <small>${word('account', entry.from)} → ${word('account', entry.to)}</small>`],
  about,
  [t('column.amount'), change, 'number'],
  [t('column.availableAfter'), (entry) => money(entry.availableAfterFen), 'number'],
], entries);
