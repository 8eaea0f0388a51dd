// How two rulebooks differ, rule by rule. Rules are told apart by their ids.
import { count, duration, share, time, yuan } from '../../kit/format.js';
import { pill } from '../../kit/parts.js';
import { html, nothing } from '../../kit/view.js';
import { t, word } from '../../kit/words.js';
import { CONDITIONS, LIMITS } from './draft.js';

const MOST_SHOWN = 50;
const TONES = { added: 'good', removed: 'bad', changed: 'warn' };

/** Each change is `{kind, section, name, fields}`, and each field `[name, before, after]`. */
export function changesBetween(before, after) {
  const groups = (book) => new Map(Object.entries(book.channelGroups ?? {}).map(([name, all]) => [name, { channels: all.join(' ') }]));
  const risk = (book) => new Map([['', Object.fromEntries(LIMITS.map((name) => [name, book.risk?.[name]]))]]);
  return [
    ...compare('rule', rulesOf(before, after), rulesOf(after, before)),
    ...compare('group', groups(before), groups(after)),
    ...compare('risk', risk(before), risk(after)),
  ];
}

/** The first match wins, so a rule's place counts: it is named by the rule before it, among those that both have. */
function rulesOf(book, other) {
  const shared = new Set(other.rules.map((rule) => rule.id));
  let previous;
  return new Map(book.rules.map(({ id, match, shareBps, capFen, hold }) => {
    const values = { ...match, shareBps, capFen, hold, follows: previous };
    if (shared.has(id)) previous = id;
    return [id, values];
  }));
}

function compare(section, before, after) {
  return [...new Set([...after.keys(), ...before.keys()])].flatMap((name) => {
    const [was, is] = [before.get(name), after.get(name)];
    const fields = Object.keys({ ...was, ...is })
      .map((field) => [field, was?.[field], is?.[field]])
      .filter(([, a, b]) => String(a ?? '') !== String(b ?? ''));
    const kind = !was ? 'added' : !is ? 'removed' : 'changed';
    return fields.length || kind !== 'changed' ? [{ kind, section, name, fields }] : [];
  });
}

export function fieldName(field) {
  return CONDITIONS.includes(field) ? word('match', field) : word('term', field);
}

export function fieldText(field, value) {
  if (value == null) return '—';
  if (field.endsWith('Fen')) return yuan(value);
  if (field === 'shareBps') return `${share(value)}%`;
  if (field === 'from' || field === 'until') return time(value);
  return field === 'hold' ? duration(value) : value;
}

export const changesView = (changes) => html`<ul class="changes">
  ${changes.slice(0, MOST_SHOWN).map(({ kind, section, name, fields }) => html`<li>
    <header>${pill(word('change', kind), TONES[kind])} ${word('change', section)} <b>${name}</b></header>
    ${fields.map(([field, was, is]) => html`<div><span>${fieldName(field)}</span>
      ${kind === 'added' ? nothing : html`<del>${fieldText(field, was)}</del>`}
      ${kind === 'removed' ? nothing : html`<ins>${fieldText(field, is)}</ins>`}</div>`)}</li>`)}
  ${changes.length > MOST_SHOWN ? html`<li>${t('rules.moreChanges', { n: count(changes.length - MOST_SHOWN) })}</li>` : nothing}
</ul>`;
