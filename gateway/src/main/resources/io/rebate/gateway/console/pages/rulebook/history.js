import { get, path } from '../../kit/api.js';
import { time } from '../../kit/format.js';
import { card, empty, link, paged, pager, pill, table, when } from '../../kit/parts.js';
import { html, nothing, redraw } from '../../kit/view.js';
import { t } from '../../kit/words.js';
import { changesBetween, changesView, fieldName, fieldText } from './changes.js';

const RULES_PER_PAGE = 50;
const versionOf = (number) => get(path`/v1/rulebook/versions/${number}`);

/** `startFrom`, for those who may edit, takes a version as the draft. */
export function history(page, startFrom) {
  const versions = page.list('/v1/rulebook/versions');
  const chosen = page.load(async () => {
    const asked = page.params.version;
    const number = /^\d+$/.test(asked) ? Number(asked) : (await get('/v1/rulebook/versions', { limit: 1 })).items[0].version;
    const [book, earlier] = await Promise.all([versionOf(number), number > 0 && versionOf(number - 1)]);
    return { book, changes: earlier && changesBetween(earlier, book) };
  });
  let first = 0;
  const turn = (pages) => () => {
    first += pages * RULES_PER_PAGE;
    redraw();
  };

  const choice = ({ version, inForceFrom, publishedAt }) => html`
    <a href=${link('rulebook', { version })} aria-current=${version === chosen.value?.book.version ? 'true' : nothing}>
      <div>${version ? t('rules.version', { version }) : t('rules.starter')}
        <small>${t('rules.publishedAt', { time: time(publishedAt) })}</small>
        <small>${Date.parse(inForceFrom) > 0 ? t('rules.inForce', { time: time(inForceFrom) }) : t('rules.inForceEver')}</small></div></a>`;

  return () => html`<div class="split reversed">
    ${card(t('rules.history'), paged(versions, (items) => html`<nav class="choices">${items.map(choice)}</nav>`))}
    <div class="stack">${when(chosen, ({ book, changes }) => html`
      ${card(t('rules.version', book), html`${rulesTable(book.rules.slice(first, first + RULES_PER_PAGE))}
        ${pager(first / RULES_PER_PAGE + 1, first > 0 && turn(-1), first + RULES_PER_PAGE < book.rules.length && turn(1))}`,
        startFrom ? html`<button class="small" @click=${() => startFrom(book)}>${t('rules.startFrom')}</button>` : nothing)}
      ${changes ? card(t('rules.changes', { version: book.version - 1 }),
        changes.length ? changesView(changes) : empty(t('rules.unchanged'), '', 'rulebook')) : nothing}`)}
    </div></div>`;
}

const rulesTable = (rules) => table([
  [t('rules.id'), (rule) => html`<b>${rule.id}</b>`],
  [t('rules.conditions'), ({ match = {} }) => (Object.keys(match).length
    ? Object.entries(match).map(([name, value]) => html`${pill(`${fieldName(name)} ${fieldText(name, value)}`)} `)
    : html`<small>${t('rules.everything')}</small>`)],
  ...['shareBps', 'capFen', 'hold'].map((name) => [fieldName(name), (rule) => fieldText(name, rule[name]), 'number']),
], rules);
