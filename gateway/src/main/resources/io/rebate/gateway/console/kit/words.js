// The console's text. Each language is one file in words/, with the same keys.
export let language = localStorage.getItem('language') ?? (navigator.language.startsWith('zh') ? 'zh' : 'en');
let words = {};

export async function setLanguage(chosen) {
  words = await (await fetch(`words/${chosen}.json`)).json();
  language = chosen;
  localStorage.setItem('language', chosen);
  document.documentElement.lang = chosen === 'zh' ? 'zh-CN' : 'en';
}

/** The text for `section.name`, with its `{holes}` filled. */
export function t(key, values = {}) {
  const [section, name] = key.split('.');
  return fill(words[section][name], values);
}

/** The word for one of the API's values. One that has none, such as a further network, is shown as it is. */
export const word = (section, value, values) =>
  (Object.hasOwn(words[section], value) ? fill(words[section][value], values) : value);

const fill = (text, values) => text.replace(/\{(\w+)}/g, (hole, field) => values[field]);
