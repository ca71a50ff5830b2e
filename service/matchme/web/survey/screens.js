// What a participant sees: the consent text, one word at a time, and the end.

import { attempt, errorLine, h } from "../js/lib/dom.js";
import { t } from "../js/lib/messages.js";

const heading = (text, attributes) => h("h1", { tabindex: -1, dir: "auto", ...attributes }, text);

export const notice = (title, ...body) => h("section.notice", heading(title), body);

export function consentScreen(survey, { onAgree, onDecline }) {
  const problem = errorLine("problem");
  return notice(
    survey.title ?? t("survey.title"),
    h("p", t(`survey.task.${survey.instruction}`), " ", t("survey.length", { count: survey.words_each })),
    h("p.consent", { dir: "auto" }, survey.consent ?? t("survey.general_consent")),
    h(
      ".row",
      h("button.button.primary", { onclick: attempt(problem, onAgree) }, t("survey.agree")),
      h("button.button", { onclick: onDecline }, t("survey.decline")),
    ),
    problem,
  );
}

/** A tap only marks a card, so that a double tap cannot answer a word that was never read. */
export function questionScreen(survey, { question, total }, onAnswer) {
  const shownAt = performance.now();
  let seconds;
  const problem = errorLine("problem");
  const isLast = question.number === total;
  const next = h("button.button.primary", { disabled: true }, t(isLast ? "survey.finish" : "survey.next"));
  const cards = question.hand.map((id) => survey.cards.find((card) => card.id === id));
  const count = t("survey.count", { number: question.number, total });
  const form = h(
    "form.question",
    {
      onchange() {
        seconds = (performance.now() - shownAt) / 1000;
        next.disabled = false;
      },
      onsubmit: attempt(problem, () =>
        onAnswer({ number: question.number, card: form.elements.card.value, seconds }),
      ),
    },
    h("progress", { max: total, value: question.number - 1, "aria-label": count }),
    h("p", { id: "task" }, count, " · ", t(`survey.ask.${survey.instruction}`)),
    heading(question.word, { id: "word", lang: survey.language, "aria-describedby": "task" }),
    h(".offer", { role: "radiogroup", "aria-labelledby": "word" }, cards.map(choice)),
    next,
    problem,
  );
  return form;
}

function choice({ id, name, looks, picture }) {
  return h(
    "label",
    h("input", { type: "radio", name: "card", value: id, "aria-description": looks }),
    h("img", { src: picture, alt: "" }),
    name,
  );
}

export function endScreen({ completion_url: url }) {
  return notice(
    t("survey.thanks"),
    h("p", t(url ? "survey.complete_there" : "survey.close_page")),
    url && h(".row", h("a.button.primary", { href: url, rel: "noreferrer" }, t("survey.complete"))),
  );
}
