// On a multi-label model: the categories that are ticked for the row, until Enter saves them.

import { byId, element, lastName } from "../page/common.js";

const TICKED_FROM = 0.5;

export const picked = new Set();

export function pickLikely(options) {
  picked.clear();
  for (const { category, confidence } of options) if (confidence >= TICKED_FROM) picked.add(category);
  showPicked();
}

export function toggle(category) {
  if (!picked.delete(category)) picked.add(category);
  showPicked();
}

export function showPicked() {
  const chip = (category) =>
    element("li", { title: category, dir: "auto", onclick: () => toggle(category) }, lastName(category));
  byId("picked").replaceChildren(...[...picked].map(chip));
  for (const each of byId("options").children) each.classList.toggle("picked", picked.has(each.title));
}
