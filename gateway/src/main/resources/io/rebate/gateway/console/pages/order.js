import { get, may, path } from '../kit/api.js';
import { entriesTable, orderStatus } from '../kit/books.js';
import { askCorrection } from '../kit/corrections.js';
import { duration, share, time, yuan } from '../kit/format.js';
import { card, empty, facts, header, link, money, networkName, notice, status, table, userLink, when } from '../kit/parts.js';
import { html, nothing } from '../kit/view.js';
import { t, word } from '../kit/words.js';

export default function (page) {
  const { network, id } = page.params;
  const trail = page.load(() => get(path`/v1/orders/${network}/${id}`));
  const missing = () => card(null, empty(t('lookup.nothing', { q: id }), t('lookup.nothingHint'), 'lookup'));
  const view = (order) => html`
    ${header(
      order.title ?? t('order.untitled'),
      html`${networkName(order.network)} <span class="id">${order.orderId}</span> ${orderStatus(order)}`,
      may() ? corrections(order, () => page.refresh()) : nothing,
    )}
    ${standing(order)}
    <div class="split">
      <div class="stack">
        ${card(t('order.trail'), steps(order))}
        ${order.refunds.length ? card(t('order.refunds'), refunds(order.refunds)) : nothing}
        ${card(t('user.ledger'), order.entries.length
          ? entriesTable(order.entries, [t('column.user'), (entry) => userLink(entry.userId)])
          : empty(t('order.noEntries'), t('order.noEntriesHint')))}
      </div>
      ${card(t('order.details'), html`<div class="padded">${details(order)}</div>`)}
    </div>`;
  return () => (trail.error?.code === 'not_found' ? missing() : when(trail, view));
}

function corrections(order, done) {
  const key = { network: order.network, orderId: order.orderId };
  return [
    ['clear-dispute', order.disputed, { ...key, orderVersion: order.version }],
    ['release', order.waitingFor === 'cutover', key],
    ['reprice', order.terms, key],
    ['reassign', true, key],
  ].filter(([, applies]) => applies).map(([kind, , selection]) => html`
    <button id=${kind} @click=${() => askCorrection(kind, selection, order.orderId, done)}>${word('correction', kind)}</button>`);
}

function standing({ status: state, waitingFor, releaseAt }) {
  if (waitingFor) {
    return notice('warn', html`<b>${word('waiting', waitingFor)}</b> <span>${word('why', waitingFor)}
      ${releaseAt ? t('order.releaseAt', { time: time(releaseAt) }) : nothing}</span>`);
  }
  return state === 'settled' ? notice('good', t('order.settled')) : notice('warn', t('order.invalid'));
}

/** Every amount is the gateway's own: the page does none of the arithmetic. */
function steps(order) {
  const { terms, reportedCommissionFen: reported, estimateBps } = order;
  const taken = order.refunds.filter((refund) => refund.status === 'succeeded');
  const step = (label, note, value) => html`<li><div>${label}<small>${note}</small></div><b>${value}</b></li>`;
  return html`<ol class="trail">
    ${step(t('order.paid'), time(order.createdAt), money(order.paidFen))}
    ${reported === null
      ? step(t('order.estimated'), t('order.estimatedHint'), `${share(estimateBps ?? 0)}%`)
      : step(t('order.reported'), t('order.reportedHint'), money(reported))}
    ${taken.map((refund) => step(t('order.refund', { id: refund.refundId }), time(refund.modifiedAt), money(-refund.commissionFen)))}
    ${step(t('order.commission'), nothing, money(order.commissionFen))}
    ${terms ? step(
      html`<a href=${link('rulebook', { version: terms.rulebookVersion })}>
        ${t('order.rule', { id: terms.ruleId, version: terms.rulebookVersion })}</a>`,
      t('order.terms', { cap: terms.capFen === null ? t('rules.noCap') : yuan(terms.capFen), hold: duration(terms.hold) }),
      `× ${share(terms.shareBps)}%`,
    ) : step(t('order.noTerms'), t('order.noTermsHint'), '—')}
    ${step(t('order.rebate'), nothing, money(order.rebateFen))}
  </ol>`;
}

const refunds = (all) => table([
  [t('column.refund'), (refund) => refund.refundId, 'id'],
  [t('column.time'), (refund) => time(refund.modifiedAt), 'time'],
  [t('column.status'), (refund) => status('refund', refund.status)],
  [word('figure', 'commissionFen'), (refund) => money(refund.commissionFen), 'number'],
], all);

const details = (order) => facts([
  [t('column.user'), userLink(order.userId)],
  [t('order.buyerNumber'), html`<a class="id" href=${link('lookup', { q: order.parentId })}>${order.parentId}</a>`],
  [t('order.ownerTag'), order.ownerTag],
  [t('order.tags'), order.tags.length ? order.tags.map((tag) => html`<div>${tag}</div>`) : null],
  [t('match.itemId'), order.itemId],
  [t('match.shopId'), order.shopId],
  [t('match.categoryId'), order.categoryId],
  [t('order.channel'), order.channel],
  [t('column.created'), time(order.createdAt)],
  [t('order.confirmed'), time(order.confirmedAt)],
  [t('order.modified'), time(order.modifiedAt)],
]);
