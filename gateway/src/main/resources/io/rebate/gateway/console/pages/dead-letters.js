import { get, path, post } from '../kit/api.js';
import { ask, toast } from '../kit/dialog.js';
import { count, time } from '../kit/format.js';
import { card, empty, field, header, link, networkName, notice, paged, when } from '../kit/parts.js';
import { html, nothing } from '../kit/view.js';
import { t } from '../kit/words.js';

export default function (page) {
  const { network, reason } = page.params;
  const groups = page.load(async () => {
    const answer = await get('/v1/dead-letters/groups');
    const [largest] = answer.groups;
    const stillThere = answer.groups.some((group) => group.network === network && group.reason === reason);
    if (largest && !stillThere && !page.signal.aborted) location.replace(address(largest));
    return answer.groups;
  });
  const letters = reason && page.list('/v1/dead-letters', { network, reason, limit: 10 });
  let rejected = { count: 0 };

  /** The gateway replays 10,000 a call, and says where to go on. */
  async function replay(url, body, step) {
    let replayed = 0;
    let cursor;
    rejected = { count: 0 };
    do {
      const outcome = await post(url, cursor ? { ...body, cursor } : body);
      replayed += outcome.replayed;
      rejected = { count: rejected.count + outcome.rejected.length, first: rejected.first ?? outcome.rejected[0] };
      step.show(html`<p>${t('letters.replayed', { n: count(replayed) })}</p>`);
      cursor = outcome.next;
    } while (cursor && !step.signal.aborted);
    toast(t('letters.replayed', { n: count(replayed) }));
    await page.refresh();
  }

  const replayGroup = () => ask({
    title: t('letters.replayAll'),
    body: html`<p>${networkName(network)} <code>${reason}</code></p><p>${t('letters.replayHint')}</p>`,
    confirm: t('letters.replay'),
    run: (fields, step) => replay('/v1/dead-letters/replay', { network, reason }, step),
  });

  const replayOne = ({ id, payload }) => ask({
    title: t('letters.title', { id }),
    body: field(t('letters.payload'), html`<textarea name="payload" rows="9" required spellcheck="false"
      .value=${payload}></textarea>`, t('letters.editHint')),
    confirm: t('letters.replay'),
    // Untouched, it goes as the bytes that were stored, which the text may not show exactly.
    run: (fields, step) => replay(
      path`/v1/dead-letters/${id}/replay`,
      fields.payload === payload.replace(/\r\n?/g, '\n').trim() ? undefined : fields.payload,
      step,
    ),
  });

  const close = ({ id }) => ask({
    title: t('letters.title', { id }),
    body: html`<p>${t('letters.closeHint')}</p>`,
    confirm: t('letters.close'),
    danger: true,
    run: () => post(path`/v1/dead-letters/${id}/replay`, '[]').then(() => page.refresh()),
  });

  const letterList = (items) => items.map((item) => letter(item, close, replayOne));
  return () => html`
    ${header(t('page.letters'), t('letters.hint'))}
    ${rejected.count ? notice('warn', html`<b>${t('letters.rejected', { n: count(rejected.count) })}</b>
      <span>${rejected.first.reason}</span>`) : nothing}
    ${when(groups, (all) => (all.length ? html`<div class="split reversed">
      ${card(t('letters.reasons'), html`<nav class="choices">${all.map((item) => group(item, page.params))}</nav>
        ${isCut(all) ? notice('warn', t('letters.cut')) : nothing}`)}
      ${letters ? card(reason, paged(letters, letterList, empty(t('letters.none'))),
        html`<button id="replay-all" class="small" @click=${replayGroup}>${t('letters.replayAll')}</button>`) : nothing}
    </div>` : card(null, empty(t('letters.none'), t('letters.noneHint'), 'check'))))}`;
}

const isCut = (groups) => groups.length >= 100 || groups.reduce((sum, group) => sum + group.letters, 0) >= 100_000;

const address = ({ network, reason }) => link('letters', { network, reason });

const letter = (item, close, replayOne) => html`<article class="letter">
  <header><b>#${item.id}</b><time>${time(item.at)}</time>
    <button class="small" @click=${() => close(item)}>${t('letters.close')}</button>
    <button class="small replay" @click=${() => replayOne(item)}>${t('letters.edit')}</button></header>
  <small>${item.reason}</small><pre tabindex="0">${item.payload}</pre>${item.truncated ? html`<small>${t('letters.truncated')}</small>` : nothing}
</article>`;

const group = (item, { network, reason }) => html`
  <a href=${address(item)} aria-current=${item.network === network && item.reason === reason ? 'true' : nothing}>
    <div>${item.reason}<small>${networkName(item.network)}</small></div><b>${count(item.letters)}</b></a>`;
