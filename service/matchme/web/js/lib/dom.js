// Building the page. Strings only ever become text nodes, never markup.

export const byId = (id) => document.getElementById(id);
export const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

/** h("p.note", { onclick, vars: { tilt: 2 }, title: "…" }, ...children); attributes are optional. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.classList.add(...classes);
  const { vars = {}, ...attributes } = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(vars)) element.style.setProperty(`--${name}`, value);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

const drawnFrom = new WeakMap();

/** Redraws only when `inputs` change, so that another's move never disturbs typing or focus. */
export function redraw(element, inputs, draw) {
  const key = JSON.stringify(inputs);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  fill(element, draw());
}

export const errorLine = (id) => h("p.error", { id, role: "alert" });

/** Shows a sentence above whatever screen comes next, until it has had time to be read. */
export function notify(sentence) {
  const notice = h("span", sentence);
  fill(byId("toast"), notice);
  setTimeout(() => notice.remove(), 12_000);
}

/** A handler that runs once at a time. It explains a failure in `place`, if that is still shown. */
export function attempt(place, work) {
  let busy = false;
  return async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    place?.replaceChildren();
    try {
      await work(event);
    } catch (error) {
      if (place?.isConnected) place.textContent = error.message;
      else if (error.name !== "AbortError") notify(error.message);
    } finally {
      busy = false;
    }
  };
}

// The Enter that confirms a conversion must not submit. Safari has ended the composition by then,
// and marks the key only by its code.
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) event.preventDefault();
});
