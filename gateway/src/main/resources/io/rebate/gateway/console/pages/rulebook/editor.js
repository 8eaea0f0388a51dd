import { fromLocalTime, localTime } from '../../kit/format.js';
import { icon } from '../../kit/icons.js';
import { card, field, pager } from '../../kit/parts.js';
import { html, live, nothing, redraw } from '../../kit/view.js';
import { t, word } from '../../kit/words.js';
import { CONDITIONS, LIMITS } from './draft.js';

const RULES_PER_PAGE = 20;

/** Returns the view of the draft, which takes the fault to show in it. `edited` hears of each change. */
export function editor(getDraft, edited) {
  const place = { filter: '', page: 0 };
  const go = (change) => {
    Object.assign(place, change);
    redraw();
  };
  return (fault) => {
    const draft = getDraft();
    const form = controls(fault, edited);
    return html`${rules(draft, form, place, go)}${groups(draft, form)}${card(t('rules.risk'), html`<div class="padded">
      <div class="trio">${LIMITS.map((name) => field(word('limit', name), form.input(draft.risk, name, t('rules.noLimit'))))}</div>
      ${form.faultOf(draft.risk)}</div>`)}`;
  };
}

function controls(fault, edited) {
  const changing = (change) => (event) => {
    change(event.target.value);
    edited();
  };
  const isWrong = (owner, name) => fault?.owner === owner && fault.field === name;
  return {
    fault,
    changing,
    isWrong,
    input: (owner, name, placeholder) => html`<input name=${name} .value=${live(owner[name])} autocomplete="off"
      placeholder=${placeholder ?? nothing} aria-invalid=${isWrong(owner, name)} @input=${changing((text) => (owner[name] = text))}>`,
    button: (symbol, label, change, disabled) => html`<button class="quiet square" title=${label} aria-label=${label}
      ?disabled=${disabled} @click=${changing(change)}>${icon(symbol)}</button>`,
    faultOf: (owner) => (fault?.owner === owner
      ? html`<p class="fault" role="alert">${fault.text ?? word('typo', fault.word)}</p>`
      : nothing),
  };
}

function rules(draft, form, place, go) {
  const matching = draft.rules.filter((rule) =>
    !place.filter || [rule.id, ...Object.values(rule.match)].some((text) => text.includes(place.filter)));
  const last = Math.max(0, Math.ceil(matching.length / RULES_PER_PAGE) - 1);
  const page = Math.min(place.page, last);
  const shown = matching.slice(page * RULES_PER_PAGE, (page + 1) * RULES_PER_PAGE);
  // A fault is always in sight, on whatever page its rule is.
  if (form.fault?.owner.match && !shown.includes(form.fault.owner) && draft.rules.includes(form.fault.owner)) {
    shown.push(form.fault.owner);
  }
  const add = form.changing(() => {
    const { shareBps = '', hold = '' } = draft.rules.at(-1);
    draft.rules.unshift({ id: '', match: {}, shareBps, capFen: '', hold });
    Object.assign(place, { filter: '', page: 0 });
  });
  return card(t('rules.rules', { n: draft.rules.length }), html`
    ${shown.map((rule) => ruleForm(draft.rules, rule, form))}
    ${pager(page + 1, page > 0 && (() => go({ page: page - 1 })), page < last && (() => go({ page: page + 1 })))}`, html`
    <input type="search" class="small" placeholder=${t('rules.find')} aria-label=${t('rules.find')}
      .value=${live(place.filter)} @input=${(event) => go({ filter: event.target.value, page: 0 })}>
    <button id="add-rule" class="small" @click=${add}>${icon('add')}${t('rules.add')}</button>`);
}

function ruleForm(all, rule, form) {
  const index = all.indexOf(rule);
  const moveTo = (to) => () => all.splice(to, 0, ...all.splice(index, 1));
  const unused = CONDITIONS.filter((name) => !(name in rule.match));
  return html`<article class="rule">
    <span class="rank">${index + 1}</span>
    ${field(t('rules.id'), form.input(rule, 'id'))}
    ${field(t('rules.share'), form.input(rule, 'shareBps'))}
    ${field(t('rules.cap'), form.input(rule, 'capFen', t('rules.noCap')))}
    ${field(t('rules.hold'), form.input(rule, 'hold'))}
    <div class="tools">
      ${form.button('up', t('rules.up'), moveTo(index - 1), index === 0)}
      ${form.button('down', t('rules.down'), moveTo(index + 1), index === all.length - 1)}
      ${form.button('remove', t('rules.remove'), () => all.splice(index, 1), all.length === 1)}
    </div>
    <div class="conditions">
      ${Object.keys(rule.match).map((name) => condition(rule, name, form))}
      ${unused.length === CONDITIONS.length ? html`<small>${t('rules.everything')}</small>` : nothing}
      <select aria-label=${t('rules.addCondition')} .value=${live('')} @change=${form.changing((name) => (rule.match[name] = ''))}>
        <option value="">${t('rules.addCondition')}</option>
        ${unused.map((name) => html`<option value=${name}>${word('match', name)}</option>`)}
      </select>
    </div>
    ${form.faultOf(rule)}
  </article>`;
}

function condition(rule, name, form) {
  const value = rule.match[name];
  const set = (convert) => form.changing((text) => (rule.match[name] = text && convert(text)));
  return html`<span class="condition" aria-invalid=${form.isWrong(rule, name)}><label>${word('match', name)}
    ${name === 'from' || name === 'until'
      ? html`<input type="datetime-local" step="1" max="9999-01-01T00:00" .value=${value && localTime(value)} @change=${set(fromLocalTime)}>`
      : html`<input .value=${value} size=${Math.max(5, value.length + 1)} @input=${set((text) => text.trim())}>`}</label>
    ${form.button('remove', t('rules.remove'), () => delete rule.match[name])}</span>`;
}

const groups = (draft, form) => card(t('rules.groups'), draft.groups.length
  ? draft.groups.map((group, index) => html`<article class="group">
    ${field(t('rules.groupName'), form.input(group, 'name'))}
    ${field(t('rules.channels'), html`<textarea rows="2" .value=${live(group.channels)}
      @input=${form.changing((text) => (group.channels = text))}></textarea>`)}
    ${form.button('remove', t('rules.remove'), () => draft.groups.splice(index, 1))}
    ${form.faultOf(group)}</article>`)
  : html`<div class="padded"><p>${t('rules.noGroups')}</p></div>`, html`
  <button class="small" @click=${form.changing(() => draft.groups.push({ name: '', channels: '' }))}>
    ${icon('add')}${t('rules.addGroup')}</button>`);
