// The method, minimum confidence and branch. They apply to texts and files alike.

import { byId } from "./common.js";

const listeners = [];
let under = null;

export const settings = () => ({
  method: byId("method").value || null,
  min_confidence: byId("min-confidence").value / 100 || null,
  under,
});

export const onSettings = (listener) => listeners.push(listener);

export function searchUnder(path) {
  under = path;
  changed();
}

function changed() {
  byId("min-confidence-shown").value = `${byId("min-confidence").value}%`;
  byId("under").textContent = `Under ${under} \u00d7`;
  byId("under").hidden = under === null;
  listeners.forEach((listener) => listener());
}

byId("method").onchange = byId("min-confidence").oninput = changed;
byId("under").onclick = () => searchUnder(null);
