// The dialogs that put mistakes right. Each shows its dry run before it can be confirmed.
import { follow, get, path, post, Problem } from './api.js';
import { ask, toast } from './dialog.js';
import { count, parseHundredths, signedYuan, yuan } from './format.js';
import { facts, field, reasonField } from './parts.js';
import { html } from './view.js';
import { t, word } from './words.js';

export const effect = (correction) => facts([
  [t('fix.orders'), count(correction.orders)],
  [t('fix.rebateChange'), signedYuan(correction.rebateChangeFen)],
  [t('fix.marginChange'), signedYuan(correction.marginChangeFen)],
  [t('fix.availableChange'), signedYuan(correction.availableChangeFen)],
  [t('fix.moved'), correction.movedFen ? yuan(correction.movedFen) : null],
]);

const progress = ({ examined, total }, stop) => html`<progress max=${Math.max(1, total)} value=${examined}></progress>
  <small>${t('fix.progress', { done: count(examined), total: count(total) })}</small>
  <button type="button" class="small" @click=${stop}>${t('fix.stop')}</button>`;

/** Runs a correction to its end. A dry run that nobody waits for any more is cancelled. */
export async function correct(kind, body, { signal, show }) {
  const started = await post(`/v1/corrections/${kind}`, body);
  const url = path`/v1/corrections/${started.id}`;
  // If it is too late to stop, the next poll says that it is done.
  const stop = () => post(`${url}/cancel`).catch(() => {});
  const last = await follow(started, url, signal, (running) => show(progress(running, stop)));
  if (last.status === 'running' && body.dryRun) await stop();
  if (last.status === 'cancelled') throw new Problem('cancelled');
  return last;
}

/** `selection` names the orders. The form's own fields are named as in the API. */
export function askCorrection(kind, selection, subject, done) {
  const fields = {
    reprice: field(t('fix.version'), html`<input name="rulebookVersion" inputmode="numeric" pattern="[0-9]*"
      placeholder=${t('fix.newest')} autocomplete="off">`),
    reassign: field(t('fix.toUser'), html`<input name="toUserId" inputmode="numeric" pattern="[0-9]+" required
      autocomplete="off">`),
  };
  let tried;
  ask({
    title: word('correction', kind),
    body: html`<p><span class="id">${subject}</span></p><p>${word('correctionHint', kind)}</p>
      ${fields[kind]}${reasonField()}`,
    confirm: t('fix.apply'),
    async preview(values, step) {
      tried = { ...selection, ...values };
      if (tried.rulebookVersion === '') {
        tried.rulebookVersion = (await get('/v1/rulebook/versions', { limit: 1 })).items[0].version;
      }
      const outcome = await correct(kind, { ...tried, dryRun: true }, step);
      return html`<h3>${t('fix.wouldDo')}</h3>${effect(outcome)}`;
    },
    async run(values, step) {
      const outcome = await correct(kind, tried, step).finally(done);
      toast(outcome.status === 'done' ? t('fix.done', { n: count(outcome.orders) }) : t('fix.goesOn'));
    },
  });
}

export function askAdjustment(userId, done) {
  ask({
    title: t('fix.adjust'),
    body: html`<p>${t('user.title', { id: userId })}</p>
      ${field(t('fix.amount'), html`<input name="amount" required autocomplete="off">`, t('fix.amountHint'))}
      ${reasonField()}`,
    confirm: t('fix.apply'),
    async preview({ amount }) {
      const fen = parseHundredths(amount);
      if (!fen) throw new Problem('bad_amount');
      const { availableFen } = await get(path`/v1/users/${userId}/balance`);
      return html`<h3>${t('fix.wouldDo')}</h3>${facts([
        [t('fix.availableChange'), signedYuan(fen)],
        [t('column.availableAfter'), yuan(availableFen + fen)],
      ])}`;
    },
    async run({ amount, reason }) {
      const body = { amountFen: parseHundredths(amount), reason };
      await adjust(userId, body).finally(done);
      toast(t('fix.adjusted', { amount: signedYuan(body.amountFen) }));
    },
  });
}

/** The key outlives the dialog and a reload, until an answer says what became of it. So no retry books twice. */
async function adjust(userId, body) {
  const slot = `adjustment:${userId}`;
  const key = sessionStorage.getItem(slot) ?? `console-${crypto.getRandomValues(new BigUint64Array(2)).join('-')}`;
  sessionStorage.setItem(slot, key);
  try {
    await post(path`/v1/users/${userId}/adjustments`, body, { 'Idempotency-Key': key });
    sessionStorage.removeItem(slot);
  } catch (error) {
    if (error.code === 'idempotency_key_reused') sessionStorage.removeItem(slot);
    throw error;
  }
}
