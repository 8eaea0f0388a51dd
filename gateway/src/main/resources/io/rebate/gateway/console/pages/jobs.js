import { follow, get, may, path, post, Problem } from '../kit/api.js';
import { toast } from '../kit/dialog.js';
import { ago, bytes, count, time } from '../kit/format.js';
import { icon } from '../kit/icons.js';
import { card, empty, facts, failure, header, networkName, notice, paged, pill, status, table, when } from '../kit/parts.js';
import { Action, html, nothing } from '../kit/view.js';
import { t, word } from '../kit/words.js';

const LIVE_MS = 3000;

export default function (page) {
  const cluster = page.load(() => get('/v1/jobs'), LIVE_MS);
  const savepoints = page.list('/v1/savepoints', {}, LIVE_MS);
  const pulls = page.load(() => get('/v1/pulls'), LIVE_MS);
  const saving = new Action();

  const save = () => saving.run(async () => {
    const started = await post('/v1/savepoint-requests');
    const outcome = await follow(started, path`/v1/savepoint-requests/${started.id}`, page.signal);
    if (outcome.failure) throw new Problem('savepoint_failed', outcome.failure);
    if (outcome.location) toast(t('jobs.saved'));
    await page.refresh();
  });

  const saveButton = () => html`<button id="savepoint" class="primary small" aria-busy=${saving.busy}
    ?disabled=${saving.busy || !cluster.value?.jobs[0]?.healthy} @click=${save}>
    ${saving.busy ? t('jobs.saving') : t('jobs.save')}</button>`;

  return () => html`
    ${header(t('page.jobs'), t('jobs.hint'), webLink(cluster.value?.webUrl))}
    ${when(cluster, ({ jobs, problem }) => (problem
      ? notice('bad', html`<b>${word('need', 'flinkAway')}</b> <span>${problem}</span>`)
      : html`<div class="pair">${jobs.map(job)}</div>`))}
    ${failure(saving.error)}
    ${card(t('jobs.savepoints'), paged(savepoints, savepointsTable, empty(t('jobs.none'), t('jobs.noneHint'), 'jobs')),
      may() ? saveButton() : nothing)}
    ${card(t('jobs.pullers'), when(pulls, pullers))}`;
}

const webLink = (url) => (/^https?:/.test(url)
  ? html`<a class="button" href=${url} target="_blank" rel="noreferrer">${icon('outside')}${t('jobs.webUi')}</a>`
  : nothing);

function job({ name, state, id, startedAt, runningTasks, tasks, lastCheckpoint: last }) {
  return card(word('job', name), html`<div class="padded">${facts([
    [t('jobs.id'), id && html`<span class="id">${id}</span>`],
    [t('jobs.started'), time(startedAt)],
    [t('jobs.tasks'), `${runningTasks} / ${tasks}`],
    [t('jobs.checkpoint'), last ? `${ago(last.at)} · ${count(last.durationMillis)} ms · ${bytes(last.sizeBytes)}` : '—'],
  ])}</div>`, status('jobState', state));
}

const savepointsTable = (items) => table([
  [t('column.time'), (item) => time(item.takenAt), 'time'],
  [t('jobs.location'), (item) => html`<code class="whole">${item.location}</code>`],
  [t('jobs.size'), (item) => bytes(item.sizeBytes), 'number'],
], items);

function pullers({ feeds, gaps }) {
  if (!feeds.length) return empty(t('jobs.noPullers'), t('jobs.noPullersHint'), 'download');
  const health = ({ fault, puller }) => {
    if (fault) return html`${pill(t('jobs.failing'), 'bad')}<small>${fault.message}</small>`;
    return puller ? pill(word('jobState', 'running'), 'good') : pill(t('jobs.idle'), 'warn');
  };
  return html`${table([
    [t('column.network'), (feed) => networkName(feed.network)],
    [t('jobs.feed'), (feed) => feed.feed],
    [t('column.status'), health],
    [t('jobs.pulledTo'), (feed) => html`${time(feed.pulledTo)}<small>${ago(feed.pulledTo)}</small>`, 'time'],
  ], feeds)}${gaps.map((gap) => notice('warn',
    t('jobs.gap', { network: word('network', gap.network), from: time(gap.from), to: time(gap.to), cause: gap.cause })))}`;
}
