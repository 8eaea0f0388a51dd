import { get, path } from '../kit/api.js';
import { ordersTable } from '../kit/books.js';
import { icon } from '../kit/icons.js';
import { card, empty, header, link, paged, submitted, tabs, userLink, when } from '../kit/parts.js';
import { html, nothing } from '../kit/view.js';
import { t, word } from '../kit/words.js';

const LISTS = ['disputed', 'unowned'];
const isUserId = (text) => /^[1-9]\d{0,18}$/.test(text) && BigInt(text) < 2n ** 63n;
const withOwners = (orders) => ordersTable(orders, [t('column.user'), (order) => userLink(order.userId)]);

export default function (page) {
  const { q = '' } = page.params;
  const below = q ? results(page, q) : waiting(page);
  const search = (fields) => location.assign(link('lookup', fields));
  return () => html`
    ${header(t('page.lookup'), t('lookup.hint'))}
    <form class="search" role="search" @submit=${submitted(search)}>
      ${icon('lookup')}
      <input name="q" value=${q} placeholder=${t('lookup.placeholder')} aria-label=${t('lookup.placeholder')}
        maxlength="64" autofocus autocomplete="off" spellcheck="false">
      <kbd>/</kbd><button class="primary">${t('lookup.submit')}</button>
    </form>
    ${below()}`;
}

function waiting(page) {
  const chosen = LISTS.includes(page.params.list) ? page.params.list : LISTS[0];
  const orders = page.list(`/v1/${chosen}-orders`);
  return () => html`
    ${tabs(LISTS.map((list) => [word('lookup', list), link('lookup', { list }), list === chosen]))}
    ${card(null, paged(orders, withOwners, empty(t('lookup.noneWaiting'), '', 'check')))}`;
}

/** A number may be a user's and an order's at once. A single match opens by itself. */
function results(page, q) {
  const found = page.load(async () => {
    const [orders, user] = await Promise.all([get('/v1/orders', { number: q, limit: 100 }), hasAccount(q)]);
    const [first, second] = orders.items;
    if (!page.signal.aborted) {
      if (user && !first) location.replace(link('user', { id: q }));
      if (!user && first && !second) location.replace(link('order', { network: first.network, id: first.orderId }));
    }
    return { orders, user };
  });
  const userButton = () => html`<a class="button" href=${link('user', { id: q })}>${t('lookup.openUser', { id: q })}</a>`;
  return () => when(found, ({ orders, user }) => (orders.items.length
    ? card(orders.next ? t('lookup.firstLines') : t('lookup.lines'), withOwners(orders.items), user ? userButton() : nothing)
    : card(null, empty(t('lookup.nothing', { q }), isUserId(q) ? userButton() : t('lookup.nothingHint'), 'lookup'))));
}

/** While query-api is away, orders are still found, and the user's page is a click away. */
async function hasAccount(id) {
  return isUserId(id) && get(path`/v1/users/${id}/balance`).then(({ version }) => version > 0, () => false);
}
