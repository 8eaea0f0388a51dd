// The frame around the pages: signing in, the menu, and which page an address opens.
import { get, may, session, signOut } from './kit/api.js';
import { closeDialog } from './kit/dialog.js';
import { icon } from './kit/icons.js';
import { empty, link } from './kit/parts.js';
import { html, keyed, mount, nothing, Page, redraw } from './kit/view.js';
import { language, setLanguage, t, word } from './kit/words.js';
import deadLetters from './pages/dead-letters.js';
import jobs from './pages/jobs.js';
import lookup from './pages/lookup.js';
import order from './pages/order.js';
import overview from './pages/overview.js';
import reference from './pages/reference.js';
import reports from './pages/reports.js';
import rulebook from './pages/rulebook.js';
import signIn from './pages/sign-in.js';
import user from './pages/user.js';
import withdrawals from './pages/withdrawals.js';

// The roles only decide what is shown. The gateway checks each call by itself.
const PAGES = [
  { name: 'overview', open: overview, roles: ['support', 'finance'] },
  { name: 'lookup', open: lookup, roles: ['support'] },
  { name: 'user', open: user, roles: ['support'], under: 'lookup' },
  { name: 'order', open: order, roles: ['support'], under: 'lookup' },
  { name: 'withdrawals', open: withdrawals, roles: ['finance'] },
  { name: 'rulebook', open: rulebook, roles: ['support'] },
  { name: 'letters', open: deadLetters, roles: [] },
  { name: 'reports', open: reports, roles: ['finance'] },
  { name: 'jobs', open: jobs, roles: ['support'] },
  { name: 'reference', open: reference, roles: ['support', 'finance', 'app', 'ingest'] },
];

const allowed = () => PAGES.filter((entry) => may(...entry.roles));
let shown;

function route() {
  shown?.page.close();
  closeDialog();
  const [name, query] = location.hash.replace(/^#\/?/, '').split('?');
  const page = new Page(Object.fromEntries(new URLSearchParams(query)));
  if (session.me) {
    const entry = allowed().find((candidate) => !name || candidate.name === name);
    const refusal = () => empty(t('frame.noPage'), t('frame.noPageHint'), 'lock');
    shown = { page, section: entry?.under ?? entry?.name, view: entry?.open(page) ?? refusal };
  } else {
    shown = { page, view: signIn(route) };
  }
  redraw();
  scrollTo(0, 0);
  document.querySelector('[autofocus]')?.focus();
}

async function switchLanguage() {
  await setLanguage(language === 'zh' ? 'en' : 'zh');
  redraw();
}

function frame() {
  document.title = shown.section ? `${word('page', shown.section)} · Rebate` : 'Rebate';
  const languageButton = html`<button id="language" class="quiet" @click=${switchLanguage}>
    ${icon('globe')}${t('frame.otherLanguage')}</button>`;
  if (!session.me) return html`<main class="gate">${shown.view()}${languageButton}</main>`;
  return html`
    <aside class="side">
      <a class="brand" href="#/"><img src="logo.svg" alt="">Rebate</a>
      <nav>${allowed().filter((entry) => !entry.under).map(({ name }) => html`
        <a href=${link(name)} aria-current=${name === shown.section ? 'page' : nothing}>
          ${icon(name)}${word('page', name)}</a>`)}
      </nav>
      <footer>
        <p class="me"><b>${session.me.name}</b><span>${word('role', session.me.role)}</span></p>
        ${languageButton}
        <button id="sign-out" class="quiet" @click=${signOut}>${icon('leave')}${t('frame.signOut')}</button>
      </footer>
    </aside>
    <main class="page">${keyed(shown.page, shown.view())}</main>`;
}

addEventListener('keydown', (event) => {
  if (event.key === '/' && may('support') && !event.target.closest('input, textarea, select, dialog')) {
    event.preventDefault();
    const box = document.querySelector('input[name=q]');
    if (box) box.select();
    else location.hash = link('lookup');
  }
});

await setLanguage(language);
if (session.key) session.me = await get('/v1/me').catch(() => null);
mount(frame);
addEventListener('hashchange', route);
route();
