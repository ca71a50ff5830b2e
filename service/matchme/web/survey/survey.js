// A participant's way through a survey. The server knows where they stand; the browser keeps a key.

import { request } from "../js/lib/api.js";
import { byId, fill, h } from "../js/lib/dom.js";
import { language, loadMessages, t } from "../js/lib/messages.js";
import { load, save } from "../js/lib/saved.js";
import { consentScreen, endScreen, notice, questionScreen } from "./screens.js";

const surveyId = location.pathname.split("/").pop();
const api = `/v1/surveys/${surveyId}`;
const ENDINGS = ["unknown_survey", "survey_closed", "survey_participant_id"];

const kept = () => load(`survey.${surveyId}`, {});
const keep = (changes) => save(`survey.${surveyId}`, { ...kept(), ...changes });

let survey, participant, token;

function show(screen) {
  fill(byId("screen"), screen);
  scrollTo(0, 0);
  screen.querySelector("h1").focus();
}

const showEnding = (code) => show(notice(t(`survey.${code}`), h("p", t(`survey.${code}.advice`))));

/** Shows what `step` leads to. An error that another try may mend is left to the caller. */
async function go(step) {
  try {
    const place = await step();
    show(place.question ? questionScreen(survey, place, answer) : endScreen(place));
  } catch (error) {
    if (!ENDINGS.includes(error.code)) throw error;
    showEnding(error.code);
  }
}

const currentPlace = () => request("GET", `${api}/participants/me`, { token });

const answer = (body) =>
  go(() =>
    request("POST", `${api}/answers`, { token, body }).catch((error) => {
      // Another tab, or a request whose reply was lost, has answered this word already.
      if (error.code === "step_taken") return currentPlace();
      throw error;
    }),
  );

async function join(consent) {
  // The key is kept before it is sent, so that a lost reply does not make a second participant.
  const key = kept().key ?? keep({ key: crypto.getRandomValues(new Uint32Array(6)).join("-") }).key;
  const body = { consent, participant, key };
  const place = await request("POST", `${api}/participants`, { body });
  token = place.token;
  keep({ participant });
  return place;
}

function askForConsent() {
  const back = h(".row", h("button.button", { onclick: askForConsent }, t("survey.back")));
  const onDecline = () => show(notice(t("survey.declined"), h("p", t("survey.declined.advice")), back));
  show(consentScreen(survey, { onAgree: () => go(() => join(true)), onDecline }));
}

function offerLanguages() {
  const options = survey.languages.map(({ id, name }) =>
    h("option", { value: id, lang: id, selected: id === language }, name),
  );
  const onchange = ({ target }) => {
    save("language", target.value);
    location.reload();
  };
  fill(byId("languages"), h("select", { "aria-label": t("survey.language"), onchange }, options));
}

async function begin() {
  survey = await request("GET", `${api}?language=${language}`);
  document.title = survey.title ?? t("survey.title");
  offerLanguages();
  const query = new URLSearchParams(location.search);
  participant = survey.id_parameters.map((name) => query.get(name)).find(Boolean) ?? kept().participant;
  // Loaded now, so that waiting for a picture is no part of a response time.
  for (const card of survey.cards) new Image().src = card.picture;
  // Without consent, only someone who has joined before is let in.
  await go(() => join(false));
}

await loadMessages("survey");
document.documentElement.lang = language;
try {
  await begin();
} catch (error) {
  const again = h("button.button", { onclick: () => location.reload() }, t("survey.again"));
  if (error.code === "survey_needs_consent") askForConsent();
  else if (ENDINGS.includes(error.code)) showEnding(error.code);
  else show(notice(t("survey.trouble"), h("p", error.message), h(".row", again)));
}
