import { get } from '../kit/api.js';
import { card, empty, header, link, pill, table, tabs, when } from '../kit/parts.js';
import { html, nothing, redraw } from '../kit/view.js';
import { t, word } from '../kit/words.js';

const DOCUMENTS = new Map([['gateway', '/openapi.json'], ['query-api', '/v1/query-api/openapi.json']]);
const METHODS = ['get', 'post', 'put', 'delete'];
const DEEPEST = 5;

export default function (page) {
  const service = DOCUMENTS.has(page.params.service) ? page.params.service : 'gateway';
  const openApi = page.load(() => get(DOCUMENTS.get(service)));
  const opened = new Set();
  let filter = '';

  function onFilter(event) {
    filter = event.target.value.trim().toLowerCase();
    redraw();
  }

  function entry(api, call) {
    const key = `${call.method} ${call.path}`;
    const toggle = (event) => {
      if (event.target.open) opened.add(key);
      else opened.delete(key);
      redraw();
    };
    return html`<details class="call" ?hidden=${!matches(call, filter)} @toggle=${toggle}>
      <summary><b class="method ${call.method}">${call.method}</b><code>${call.path}</code><span>${call.summary}</span></summary>
      ${opened.has(key) ? particulars(api, call) : nothing}</details>`;
  }

  return () => html`
    ${header(t('page.reference'), t('reference.hint'), html`
      <input type="search" placeholder=${t('reference.filter')} aria-label=${t('reference.filter')} @input=${onFilter}>`)}
    ${tabs([...DOCUMENTS.keys()].map((name) => [name, link('reference', { service: name }), name === service]))}
    ${card(null, when(openApi, (api) => {
      const calls = callsOf(api);
      return html`${calls.map((call) => entry(api, call))}
        ${calls.some((call) => matches(call, filter)) ? nothing : empty(t('reference.none'), '', 'lookup')}`;
    }))}`;
}

const matches = (call, filter) => `${call.method} ${call.path} ${call.summary}`.toLowerCase().includes(filter);

const callsOf = (api) => Object.entries(api.paths).flatMap(([path, item]) =>
  METHODS.filter((method) => item[method]).map((method) => ({
    security: api.security, ...item[method], method, path,
    parameters: [...(item.parameters ?? []), ...(item[method].parameters ?? [])],
  })));

/** What stands beside a `$ref` wins over what it points to. */
function resolve(api, node) {
  if (node.oneOf) return { ...resolve(api, node.oneOf[0]), nullable: true };
  return node.$ref ? { ...node.$ref.split('/').slice(1).reduce((at, name) => at[name], api), ...node } : node;
}

function particulars(api, call) {
  const roles = (call.security ?? []).flatMap((choice) => choice.bearer ?? []);
  const content = (holder) => Object.entries(holder.content ?? {}).map(([type, { schema }]) =>
    html`<small>${type}</small>${fields(api, schema, 0)}`);
  return html`<div class="padded">
    ${call.description ? html`<p>${call.description}</p>` : nothing}
    ${roles.length ? html`<h3>${t('reference.roles')}</h3><p>${roles.map((role) => html`${pill(word('role', role))} `)}</p>` : nothing}
    ${call.parameters.length ? html`<h3>${t('reference.parameters')}</h3>${table([
      [t('reference.name'), (one) => html`<code>${one.name}${one.required ? '*' : ''}</code>`],
      [t('reference.in'), (one) => one.in],
      [t('reference.type'), (one) => typeOf(api, one.schema)],
      ['', (one) => one.description],
    ], call.parameters.map((one) => resolve(api, one)))}` : nothing}
    ${call.requestBody ? html`<h3>${t('reference.body')}</h3>${content(call.requestBody)}` : nothing}
    <h3>${t('reference.answers')}</h3>
    ${Object.entries(call.responses).map(([code, answer]) => html`
      <p>${pill(code, code < '400' ? 'good' : '')} ${resolve(api, answer).description}</p>
      ${code < '400' || code === 'default' ? content(resolve(api, answer)) : nothing}`)}
  </div>`;
}

function typeOf(api, node) {
  const schema = resolve(api, node);
  if (schema.items) return `${typeOf(api, schema.items)}[]`;
  const kinds = schema.enum?.map(String) ?? [schema.type ?? 'any'].flat();
  return [...kinds, ...(schema.nullable ? ['null'] : [])].join(' | ') + (schema.format ? ` (${schema.format})` : '');
}

function fields(api, node, depth) {
  const schema = resolve(api, node);
  if (schema.items) return fields(api, schema.items, depth);
  if (!schema.properties || depth > DEEPEST) return nothing;
  return html`<ul class="fields">${Object.entries(schema.properties).map(([name, property]) => html`
    <li><code>${name}${schema.required?.includes(name) ? '*' : ''}</code> <i>${typeOf(api, property)}</i>
      ${resolve(api, property).description}${fields(api, property, depth + 1)}</li>`)}</ul>`;
}
