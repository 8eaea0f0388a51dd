import { download, get } from '../kit/api.js';
import { chart } from '../kit/chart.js';
import { count, plusDays, today, yuan } from '../kit/format.js';
import { icon } from '../kit/icons.js';
import { card, empty, failure, field, header, link, money, networkName, submitted, table, tile, when } from '../kit/parts.js';
import { Action, html, nothing } from '../kit/view.js';
import { t, word } from '../kit/words.js';

const URL = '/v1/reports/daily';
const AMOUNTS = ['salesFen', 'commissionFen', 'rebateFen', 'marginFen', 'clawbackFen', 'payoutFen', 'adjustmentFen'];
const DAY_MS = 86_400_000;

export default function (page) {
  const { to = today(), from = plusDays(today(), -29), network } = page.params;
  const report = page.load(() => get(URL, { from, to, network }));
  const file = new Action();
  const lastDays = (n) => html`<a class="button quiet"
    href=${link('reports', { from: plusDays(today(), 1 - n), to: today(), network })}>${t('reports.lastDays', { n })}</a>`;

  return () => html`
    ${header(t('page.reports'), t('reports.hint'), html`
      <button id="csv" ?disabled=${file.busy} @click=${() => file.run(() => download(URL, Object.fromEntries(new FormData(document.forms.span))))}>
        ${icon('download')}${t('common.csv')}</button>`)}
    <form id="span" class="filters" @submit=${submitted((fields) => location.assign(link('reports', fields)))}>
      ${field(t('reports.from'), html`<input name="from" type="date" value=${from} required>`)}
      ${field(t('reports.to'), html`<input name="to" type="date" value=${to} required>`)}
      ${field(t('column.network'), html`<select name="network"><option value="">${t('reports.allNetworks')}</option>
        ${report.value?.networks.map((name) =>
          html`<option value=${name} ?selected=${name === network}>${word('network', name)}</option>`)}</select>`)}
      <button>${t('reports.show')}</button>${[7, 30, 90].map(lastDays)}
    </form>
    ${failure(file.error)}
    ${when(report, (answer) => (answer.rows.length
      ? figures(answer, network)
      : card(null, empty(t('reports.none'), t('reports.noneHint'), 'reports'))))}`;
}

/** Payouts and adjustments have no network, so one network's report leaves them out. */
function figures(report, network) {
  const { rows, total } = report;
  const lines = [{ ...total, isTotal: true }, ...rows.toSorted((a, b) => b.day.localeCompare(a.day))];
  const day = (row) => (lines[lines.indexOf(row) - 1].day === row.day ? '' : html`<b>${row.day}</b>`);
  return html`
    <div class="tiles">
      ${tile(word('figure', 'orders'), count(total.orders))}
      ${AMOUNTS.slice(0, 4).map((name) => tile(word('figure', name), yuan(total[name])))}
    </div>
    ${rows.some((row) => row.network) ? card(t('reports.chart'), sales(report)) : nothing}
    ${card(null, html`<div class="report">${table([
      [t('column.day'), (row) => (row.isTotal ? t('common.total') : day(row)), 'time'],
      [t('column.network'), (row) => (row.network ? networkName(row.network) : row.isTotal ? '' : '—')],
      [word('figure', 'orders'), (row) => count(row.orders), 'number'],
      ...AMOUNTS.slice(0, network ? -2 : undefined).map((name) => [word('figure', name), (row) => money(row[name]), 'number']),
    ], lines)}</div>`)}`;
}

/** Floats give only the bars' heights. The legend shows the exact amounts. */
function sales({ from, to, rows }) {
  const first = Date.parse(from) / DAY_MS;
  const x = Array.from({ length: Date.parse(to) / DAY_MS - first + 1 }, (unused, i) => first + i);
  const dayOf = (number) => plusDays(from, number - first);
  const series = [...Map.groupBy(rows.filter((row) => row.network), (row) => row.network)].map(([name, own]) => {
    const byDay = new Map(own.map((row) => [row.day, row.salesFen]));
    const fen = x.map((number) => byDay.get(dayOf(number)) ?? 0n);
    return { name, label: word('network', name), values: fen.map((value) => Number(value) / 100), text: (i) => yuan(fen[i]) };
  });
  return chart({ x, xText: dayOf, tick: (number) => dayOf(number).slice(5), steps: [1, 2, 7, 14, 30, 60], bars: true, series });
}
