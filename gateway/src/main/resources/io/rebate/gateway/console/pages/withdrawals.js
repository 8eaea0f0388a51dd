import { download, path, post } from '../kit/api.js';
import { ask, toast } from '../kit/dialog.js';
import { ago, fromLocalTime, sumFen, time, yuan } from '../kit/format.js';
import { icon } from '../kit/icons.js';
import {
  card, empty, facts, failure, field, header, link, money, notice, paged, reasonField, submitted, table, tabs, userLink,
} from '../kit/parts.js';
import { Action, html, live, nothing, redraw } from '../kit/view.js';
import { t, word } from '../kit/words.js';

const STATUSES = ['requested', 'approved', 'paying', 'paid', 'rejected', 'failed', 'returned'];
const UNPAID = STATUSES.slice(0, 3);
const STEPS = { requested: ['reject', 'approve'], approved: ['reject', 'pay'] };

export default function (page) {
  const status = STATUSES.includes(page.params.status) ? page.params.status : STATUSES[0];
  const steps = STEPS[status] ?? [];
  const { from, to } = page.params;
  const filter = { status, from: from && fromLocalTime(from), to: to && fromLocalTime(to) };
  const list = page.list('/v1/withdrawals', { ...filter, limit: 100 });
  const file = new Action();
  const ticked = new Set();
  let refused = [];

  // A step is only ever taken for rows that are on the screen.
  const chosen = () => list.value?.items.filter(({ id }) => ticked.has(id)) ?? [];

  function tick(items, on) {
    items.forEach(({ id }) => (on ? ticked.add(id) : ticked.delete(id)));
    redraw();
  }

  const take = (step) => askStep(step, chosen(), (outcome) => {
    refused = outcome.refused;
    ticked.clear();
    if (step === 'pay' && outcome.done.length) {
      file.run(() => download('/v1/payout-file', { ids: outcome.done.map(({ id }) => id).join() }));
    }
    return list.reload();
  });

  const save = () => download('/v1/withdrawals', filter);
  const askSave = () => ask({ title: t('common.csv'), body: notice('warn', t('withdrawals.notToPay')), confirm: t('common.csv'), run: save });

  const box = (items, label) => html`<input type="checkbox" aria-label=${label}
    .checked=${live(items.every(({ id }) => ticked.has(id)))} @change=${(event) => tick(items, event.target.checked)}>`;

  const toolbar = (items) => html`<div class="toolbar">
    <span>${items.length
      ? t('withdrawals.chosen', { n: items.length, amount: yuan(sumFen(items, 'amountFen')) })
      : t('withdrawals.choose')}</span>
    ${steps.map((step) => html`<button id=${step} class=${step === 'reject' ? '' : 'primary'}
      ?disabled=${!items.length} @click=${() => take(step)}>${word('step', step)}</button>`)}</div>`;

  const queue = (items) => html`${steps.length ? toolbar(chosen()) : nothing}${table([
    ...(steps.length ? [[box(items, t('withdrawals.all')), (item) => box([item], item.id), 'tick']] : []),
    ...columns(status),
    ...(status === 'paying' ? [['', (item) => endings(item, () => list.reload()), 'number']] : []),
  ], items)}`;

  return () => html`
    ${header(t('page.withdrawals'), t('withdrawals.hint'), html`
      <button id="csv" ?disabled=${file.busy} @click=${() => (UNPAID.includes(status) ? askSave() : file.run(save))}>
        ${icon('download')}${t('common.csv')}</button>`)}
    ${tabs(STATUSES.map((name) => [word('withdrawal', name), link('withdrawals', { status: name }), name === status]))}
    <form class="filters" @submit=${submitted((span) => location.assign(link('withdrawals', { status, ...span })))}>
      ${field(t('withdrawals.from'), html`<input name="from" type="datetime-local" value=${from ?? ''}>`)}
      ${field(t('withdrawals.to'), html`<input name="to" type="datetime-local" value=${to ?? ''}>`)}
      <button>${t('reports.show')}</button>
    </form>
    ${failure(file.error)}
    ${refused.length ? notice('warn', html`<b>${t('withdrawals.refused', { n: refused.length })}</b>
      ${refused.map(({ id, code }) => html`<div><span class="id">${id}</span> ${word('error', code)}</div>`)}`) : nothing}
    ${card(null, paged(list, queue, empty(t('withdrawals.none'), t('withdrawals.noneHint'), 'withdrawals')))}`;
}

function askStep(step, items, done) {
  ask({
    title: word('step', step),
    body: html`<p>${word('stepHint', step)}</p>
      ${facts([[t('withdrawals.count'), items.length], [t('common.total'), yuan(sumFen(items, 'amountFen'))]])}
      ${step === 'reject' ? reasonField() : nothing}`,
    confirm: word('step', step),
    danger: step === 'reject',
    async run({ reason }) {
      const outcome = await post(`/v1/withdrawals/${step}`, { ids: items.map(({ id }) => id), reason });
      toast(word('stepDone', step, { n: outcome.done.length, amount: yuan(sumFen(outcome.done, 'amountFen')) }));
      await done(outcome);
    },
  });
}

/** Only the provider's word ends a payment. */
const endings = (item, done) => ['failed', 'paid'].map((step) => html` <button class="small ${step}" @click=${() => ask({
  title: word('step', step),
  body: html`<p>${word('stepHint', step)}</p>
    ${facts([[t('column.withdrawal'), item.id], [t('column.amount'), yuan(item.amountFen)]])}
    ${step === 'paid' ? field(t('withdrawals.reference'), html`<input name="reference" required autocomplete="off">`) : reasonField()}`,
  confirm: word('step', step),
  danger: step === 'failed',
  run: (remarks) => post(path`/v1/withdrawals/${item.id}/${step}`, remarks).then(done),
})}>${word('step', step)}</button>`);

const columns = (status) => [
  [t('column.withdrawal'), (item) => item.id, 'id'],
  [t('column.user'), (item) => userLink(item.userId)],
  [t('column.payee'), ({ payee }) => html`${payee.name}<small>${word('method', payee.method)} · ${payee.account}</small>`],
  [t('column.requested'), (item) => html`${time(item.requestedAt)}<small>${ago(item.requestedAt)}</small>`, 'time'],
  ...(STEPS[status] ? [] : [[t('column.note'), (item) => html`${item.reference}<small>${item.reason}</small>`]]),
  [t('column.amount'), (item) => money(item.amountFen), 'number'],
];
