import { get, may, put } from '../kit/api.js';
import { chart } from '../kit/chart.js';
import { ask } from '../kit/dialog.js';
import { count, localTime, plusDays, sumFen, time, today, yuan } from '../kit/format.js';
import { icon } from '../kit/icons.js';
import { card, empty, facts, header, link, money, reasonField, tile, when } from '../kit/parts.js';
import { html, nothing } from '../kit/view.js';
import { t, word } from '../kit/words.js';

const LIVE_MS = 2000;
const SPAN_SECONDS = 300;
const MOST_COUNTED = 100_000;
const TIERS = ['local', 'redis', 'mysql', 'bloom'];

export default function (page) {
  const overview = page.load(() => get('/v1/overview'), LIVE_MS);
  const days = may('finance') && page.load(() => get('/v1/reports/daily', { from: plusDays(today(), -1) }), LIVE_MS);
  const owed = may('finance') && page.load(() => get('/v1/reports/owed'), LIVE_MS);

  return () => html`
    ${header(t('page.overview'), t('overview.hint'), may() && overview.value ? pauseButton(overview) : nothing)}
    ${days ? when(days, todaysTiles) : nothing}
    ${when(overview, ({ attention, samples }) => html`
      <div class="overview">
        <div class="charts">${charts(samples)}</div>
        <div class="stack">
          ${card(t('overview.attention'), needs(attention))}
          ${owed ? card(t('overview.owed'), when(owed, debts)) : nothing}
        </div>
      </div>`)}`;
}

function todaysTiles({ rows, to }) {
  const [now, before] = [true, false].map((isToday) => rows.filter((row) => (row.day === to) === isToday));
  const orders = (some) => count(some.reduce((sum, row) => sum + row.orders, 0));
  const yesterday = (value) => t('overview.yesterday', { value });
  return html`<div class="tiles">
    ${tile(word('today', 'orders'), orders(now), yesterday(orders(before)))}
    ${['salesFen', 'commissionFen', 'rebateFen', 'marginFen'].map((figure) =>
      tile(word('today', figure), yuan(sumFen(now, figure)), yesterday(yuan(sumFen(before, figure)))))}
  </div>`;
}

function charts(samples) {
  const clock = (seconds) => localTime(seconds * 1000).slice(11);
  const line = (name, label, pick) => {
    const values = samples.map((sample) => pick(sample) ?? null);
    return { name, label, values, text: (i) => count(values[i]) };
  };
  const live = (title, series, note) => card(title, series.some(({ values }) => values.some((value) => value !== null))
    ? chart({
      x: samples.map((sample) => Date.parse(sample.at) / 1000),
      xText: clock, tick: clock, steps: [15, 30, 60, 120], span: SPAN_SECONDS, series,
    })
    : empty(t('overview.noReading'), t('overview.noReadingHint'), 'overview'), html`<small>${note}</small>`);
  const networks = [...new Set(samples.flatMap((sample) => Object.keys(sample.lagSeconds)))];
  return [
    live(t('overview.orders'), [line('main', t('overview.booked'), (sample) => sample.ordersPerSecond)]),
    live(t('overview.lag'), networks.map((name) => line(name, word('network', name), (sample) => sample.lagSeconds[name])),
      t('overview.lagNote')),
    live(t('overview.tiers'), TIERS.map((name) => line(name, word('tier', name), (sample) => sample.answersPerSecond?.[name]))),
    live(t('overview.markAge'), [line('redis', t('overview.age'), (sample) => sample.markAgeSeconds)], t('overview.markLimit')),
  ];
}

function needs(attention) {
  const { jobsDown, failingPullers } = attention;
  const many = (number) => number > 0 && count(number) + (number >= MOST_COUNTED ? '+' : '');
  const to = (name, params, ...roles) => may(...roles) && link(name, params);
  const items = [
    ['bad', 'paused', attention.paused],
    ['bad', 'flinkAway', attention.flinkAway, to('jobs', {}, 'support')],
    ['bad', 'jobsDown', jobsDown.map((name) => word('job', name)).join(', '), to('jobs', {}, 'support')],
    ['bad', 'queryApiAway', attention.queryApiAway],
    ['bad', 'failingPullers', failingPullers.map((name) => word('network', name)).join(', '), to('jobs', {}, 'support')],
    ['bad', 'overdueHolds', many(attention.overdueHolds), to('jobs', {}, 'support')],
    ['warn', 'pullGaps', many(attention.pullGaps), to('jobs', {}, 'support')],
    ['warn', 'deadLetters', many(attention.deadLetters), to('letters')],
    ['warn', 'longDisputes', many(attention.longDisputes), to('lookup', {}, 'support')],
    ['info', 'requestedWithdrawals', many(attention.requestedWithdrawals), to('withdrawals', {}, 'finance')],
    ['info', 'approvedWithdrawals', many(attention.approvedWithdrawals), to('withdrawals', { status: 'approved' }, 'finance')],
  ].filter(([, , figure]) => figure);
  if (!items.length) return empty(t('overview.allWell'), t('overview.allWellHint'), 'check');
  return html`<div class="needs">${items.map(([tone, name, figure, href]) => html`
    <a class=${tone} href=${href || nothing}>
      <span>${word('need', name)}</span><b>${figure === true ? '' : figure}</b>${href ? icon('next') : nothing}</a>`)}</div>`;
}

function debts({ owed }) {
  if (!owed) return empty(t('overview.counting'), '', 'reports');
  return html`<div class="padded">
    <strong class="total">${yuan(owed.pendingFen + owed.availableFen + owed.frozenFen)}</strong>
    ${facts([
      [word('account', 'available'), money(owed.availableFen)],
      [word('account', 'frozen'), money(owed.frozenFen)],
      [word('account', 'pending'), money(owed.pendingFen)],
      [t('overview.debt'), owed.debtFen ? money(owed.debtFen) : null],
    ])}
    <small>${t('overview.countedAt', { time: time(owed.at) })}</small></div>`;
}

function pauseButton(overview) {
  const paused = !overview.value.attention.paused;
  const label = paused ? t('overview.pause') : t('overview.resume');
  const open = () => ask({
    title: label,
    body: html`<p>${paused ? t('overview.pauseHint') : t('overview.resumeHint')}</p>${reasonField()}`,
    confirm: label,
    danger: paused,
    run: ({ reason }) => put('/v1/controls', { paused, reason }).then(() => overview.reload()),
  });
  return html`<button id="pause" @click=${open}>${label}</button>`;
}
