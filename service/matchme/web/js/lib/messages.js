// Every sentence of the page, from the catalogue of the visitor's language.

import { h } from "./dom.js";
import { load } from "./saved.js";

const CATALOGUES = new URL("../../languages/", import.meta.url);
const messages = new Map();

/** Adds `languages/<id>/<name>.json` to the messages. False if there is no such catalogue. */
export async function loadMessages(name, { id = language, prefix = "" } = {}) {
  const response = await fetch(`${CATALOGUES}${encodeURIComponent(id)}/${name}.json`);
  if (!response.ok) return false;
  for (const [key, text] of Object.entries(await response.json())) messages.set(prefix + key, text);
  return true;
}

async function chooseLanguage() {
  const preferred = navigator.languages.map((tag) => tag.split("-")[0]);
  for (const id of new Set([load("language"), ...preferred, "en"])) {
    if (id && (await loadMessages("page", { id }))) return id;
  }
}

export const language = await chooseLanguage();

/** The language with the region that the browser gives it, such as es-MX. */
export const localeOf = (id) =>
  navigator.languages.find((tag) => /^(\w+)-[A-Z]{2}$/.exec(tag)?.[1] === id) ?? id;
export const locale = localeOf(language);

export const listed = (words) => new Intl.ListFormat(locale).format(words);
export const percent = (probability) => probability.toLocaleString(locale, { style: "percent" });
export const hasMessage = (key) => messages.has(key);

/** The message's text and its parameters, in turn. `count` chooses among its plural forms. */
function parts(key, params, wrap) {
  let text = messages.get(key);
  if (text === undefined) console.error(`Missing message: ${(text = key)}`);
  if (text.other) text = text[new Intl.PluralRules(locale).select(params.count)] ?? text.other;
  const worded = (value) =>
    Array.isArray(value) ? listed(value) : (value?.toLocaleString(locale) ?? "");
  return text.split(/\{(\w+)\}/).map((part, at) => (at % 2 ? wrap(worded(params[part])) : part));
}

export const t = (key, params = {}) => parts(key, params, String).join("");

/** Like `t`, as nodes: a name in a right-to-left script cannot reorder the sentence around it. */
export const rich = (key, params) => parts(key, params, (text) => h("bdi", text));

/** Fills each element that has `data-t`, or `data-t-ATTRIBUTE`, with the message that it names. */
export function translatePage() {
  document.documentElement.lang = language;
  for (const element of document.body.querySelectorAll("*")) {
    for (const { name, value } of [...element.attributes]) {
      if (name === "data-t") element.textContent = t(value);
      else if (name.startsWith("data-t-")) element.setAttribute(name.slice(7), t(value));
    }
  }
}
