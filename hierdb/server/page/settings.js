// The text and its settings. They live in the address after the #, which no server is sent.

import { byId, lastName } from "./common.js";
import { model, onModel } from "./model.js";

// Browsers and chat programs cut longer addresses. The tab's history still holds the text.
const CHARACTERS_IN_ADDRESS = 20_000;

const listeners = [];
let method = null;
let under = null;

// These apply to texts and files alike.
export const settings = () => ({ method, min_confidence: byId("min-confidence").value / 100 || null, under });

export const onChange = (listener) => listeners.push(listener);

export function searchUnder(path) {
  under = path;
  changed("pushState");
}

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  byId("text").value = history.state?.text ?? given.get("text") ?? "";
  byId("min-confidence").value = Number(given.get("min")) || 0;
  method = given.get("method");
  under = given.get("under");
  if (model) offerMethods();
  show();
}

function changed(how = "replaceState") {
  const text = byId("text").value;
  const min = Number(byId("min-confidence").value);
  const given = Object.entries({ text: text.length <= CHARACTERS_IN_ADDRESS && text, min, method, under });
  byId("model-news").textContent = "";
  show();
  history[how]({ text }, "", `#${new URLSearchParams(given.filter(([, value]) => value))}`);
}

function offerMethods() {
  if (method && !model.methods.includes(method)) {
    byId("model-news").textContent = `This model lacks the method ${method}, so ${model.default_method} answers.`;
    method = null;
  }
  if (method === model.default_method) method = null;
  byId("method").replaceChildren(...model.methods.map((name) => new Option(name)));
}

function show() {
  if (!model) return;
  byId("method").value = method ?? model.default_method;
  byId("method-summary").textContent = model.method_summaries[byId("method").value];
  byId("min-confidence-shown").value = `${byId("min-confidence").value}%`;
  byId("under").textContent = under && `Under ${lastName(under)} \u00d7`;
  byId("under").hidden = !under;
  listeners.forEach((listener) => listener());
}

byId("text").oninput = byId("min-confidence").oninput = () => changed();
byId("method").onchange = ({ target }) => {
  method = target.value === model.default_method ? null : target.value;
  changed("pushState");
};
byId("under").onclick = () => searchUnder(null);
window.onpopstate = readAddress;
onModel(() => {
  offerMethods();
  show();
});
readAddress();
