// The categories to choose among, and the mark that Enter accepts.

import { byId, element, named, note, pathAbove, percent, span } from "../page/common.js";
import { showPicked } from "./picked.js";

let shown = [];
let marked = 0;

export const option = (index = marked) => shown[index]?.category;

export function showOptions(options, choose) {
  shown = options;
  const items = options.map((each, index) => item(each, index, () => choose(each.category)));
  byId("options").replaceChildren(...(items.length ? items : [note("No category comes to mind. Search for one.")]));
  marked = 0;
  moveMark(0);
  showPicked();
}

export function moveMark(steps) {
  if (!shown.length) return;
  marked = (marked + steps + shown.length) % shown.length;
  [...byId("options").children].forEach((each, index) => (each.ariaCurrent = index === marked ? "true" : null));
  if (steps) byId("options").children[marked].scrollIntoView({ block: "nearest" });
}

function item({ category, code, confidence, description, aliases, examples }, index, onclick) {
  const line = (className, text) => text && element("p", { className, dir: "auto" }, text);
  return element(
    "li",
    { onclick, title: category },
    element("kbd", {}, String(index + 1)),
    named(category, code),
    span("share", confidence !== undefined && percent(confidence)),
    line("note", pathAbove(category)),
    line("note description", description),
    line("note", aliases.length && `Also: ${aliases.join("; ")}`),
    ...examples.map((text) => line("note example", text)),
  );
}
