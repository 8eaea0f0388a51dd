import { get, may, post, put } from '../kit/api.js';
import { ask, toast } from '../kit/dialog.js';
import { fromLocalTime } from '../kit/format.js';
import { card, empty, failure, field, header, link, notice, tabs, when } from '../kit/parts.js';
import { html, nothing, redraw } from '../kit/view.js';
import { t } from '../kit/words.js';
import { changesBetween, changesView } from './rulebook/changes.js';
import { Draft } from './rulebook/draft.js';
import { editor } from './rulebook/editor.js';
import { history } from './rulebook/history.js';
import { Trial } from './rulebook/trial.js';

const CHECK_AFTER_MS = 300;

/** It outlives the page, so that a look at an order loses no edit. */
let draft;

addEventListener('beforeunload', (event) => draft?.edited && event.preventDefault());

export default function (page) {
  const editing = may() && page.params.version === undefined;
  const body = editing ? workbench(page) : history(page, may() && startFrom);
  return () => html`
    ${header(t('page.rulebook'), t('rules.hint'))}
    ${may() ? tabs([
      [t('rules.draft'), link('rulebook'), editing],
      [t('rules.history'), link('rulebook', { version: 'newest' }), !editing],
    ]) : nothing}
    ${body()}`;
}

function startFrom(version) {
  const open = async () => {
    draft = Object.assign(new Draft(version), { edited: true, version: undefined });
    location.assign(link('rulebook'));
  };
  if (draft?.edited) askDiscard(open);
  else open();
}

const askDiscard = (run) =>
  ask({ title: t('rules.discard'), body: html`<p>${t('rules.discardHint')}</p>`, confirm: t('rules.discard'), danger: true, run });

function workbench(page) {
  const trial = new Trial();
  let review = { changes: [] };
  let timer;
  page.signal.addEventListener('abort', () => trial.drop());

  const current = page.load(async () => {
    const newest = await get('/v1/rulebook');
    if (!draft?.edited) draft = new Draft(newest);
    draft.version ??= newest.version;
    check(newest);
    return newest;
  });

  /** The gateway is the judge of a draft. A verdict on an older edit is dropped. */
  async function check(base) {
    const { rulebook, fault } = draft.toRulebook();
    const own = { fault, rulebook, changes: fault ? review.changes : changesBetween(base, rulebook) };
    review = own;
    if (!fault && own.changes.length) {
      await post('/v1/rulebook/check', rulebook).then(
        () => (own.sound = true),
        (error) => Object.assign(own, error.code === 'invalid_field' ? { fault: draft.place(error.message) } : { error }),
      );
      redraw();
    }
  }

  function edited() {
    draft.edited = true;
    review = { changes: review.changes, fault: review.fault };
    trial.drop();
    clearTimeout(timer);
    timer = setTimeout(() => check(current.value).then(redraw), CHECK_AFTER_MS);
    redraw();
  }

  function startAfresh() {
    draft.edited = false;
    trial.drop();
    return current.reload();
  }

  const view = editor(() => draft, edited);
  return () => when(current, (base) => html`${overtakenBy(base)}<div class="split">
    <div class="stack">${view(review.fault)}</div>
    <div class="stack sticky">
      ${card(t('rules.changes', { version: base.version }), html`${failure(review.error, edited)}
        ${review.changes.length ? changesView(review.changes) : empty(t('rules.unchanged'), t('rules.unchangedHint'), 'rulebook')}
        <div class="toolbar"><span>${review.fault ? t('rules.hasFault') : nothing}</span>
          <button id="discard" ?disabled=${!draft.edited} @click=${() => askDiscard(startAfresh)}>${t('rules.discard')}</button>
          <button id="publish" class="primary" ?disabled=${!review.sound}
            @click=${() => askPublish(review, base, startAfresh, () => current.reload())}>${t('rules.publish')}</button></div>`)}
      ${card(t('rules.trial'), trial.view(review.sound && review.rulebook))}
    </div></div>`);
}

const overtakenBy = (base) => (base.version > draft.version ? notice('warn', t('rules.overtaken', base)) : nothing);

/** If someone else has published meanwhile, the draft stays, and is compared with their version. */
function askPublish({ rulebook, changes }, base, published, overtaken) {
  ask({
    title: t('rules.publishTitle', { version: base.version + 1 }),
    body: html`${overtakenBy(base)}<p>${t('rules.publishHint')}</p>${changesView(changes)}
      ${field(t('rules.effectiveFrom'), html`<input name="from" type="datetime-local">`,
        base.version ? t('rules.fromNow') : t('rules.fromEver'))}`,
    confirm: t('rules.publish'),
    async run({ from }) {
      const body = { ...rulebook, effectiveFrom: from ? fromLocalTime(from) : undefined };
      const made = await put('/v1/rulebook', body, { 'If-Match': `"${base.version}"` }).catch((error) => {
        if (error.code === 'stale_rulebook') overtaken();
        throw error;
      });
      toast(t('rules.published', { version: made.version }));
      await published();
    },
  });
}
