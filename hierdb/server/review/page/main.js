// Start the page, and bind its keys and buttons.

import { NOWHERE, byId } from "../page/common.js";
import { accept, choose, decide, leaveSearch, load, searching, tick, undo } from "./card.js";
import { moveMark, option } from "./options.js";
import { followProgress } from "./progress.js";
import { ask } from "./server.js";

const BUTTONS = {
  accept: () => searching.then(accept),
  find: () => byId("search").focus(),
  nowhere: () => decide([NOWHERE]),
  skip: () => decide([]),
  undo,
};
const WHILE_SEARCHING = {
  enter: BUTTONS.accept,
  escape: leaveSearch,
  arrowdown: () => moveMark(1),
  arrowup: () => moveMark(-1),
};
const KEYS = {
  ...WHILE_SEARCHING,
  ...Object.fromEntries([..."123456789"].map((digit) => [digit, () => choose(option(digit - 1))])),
  " ": tick,
  "/": BUTTONS.find,
  n: BUTTONS.nowhere,
  s: BUTTONS.skip,
  u: undo,
};

for (const [id, action] of Object.entries(BUTTONS)) {
  byId(id).onclick = () => {
    byId(id).blur(); // or Enter would press it again
    action();
  };
}

document.onkeydown = (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const isSearching = target === byId("search");
  if (!isSearching && target.matches("input, select")) {
    if (key === "Enter" || key === "Escape") target.blur();
    return;
  }
  if ((key === "Enter" || key === " ") && target.matches("button")) return;
  const action = (isSearching ? WHILE_SEARCHING : KEYS)[key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not decide row after row.
  if (!event.repeat || key.startsWith("Arrow")) action();
};
window.onhashchange = () => location.reload();

try {
  const { model, feed, precision } = await ask("about");
  document.title = `${feed} \u00b7 hierdb review`;
  byId("about").textContent = `${feed} \u00b7 ${model}`;
  if (/\.xls.?$/i.test(feed)) byId("format").value = "xlsx";
  followProgress(precision);
  await load();
  document.querySelector("main").hidden = false;
} catch (error) {
  byId("problem").textContent = error.message;
}
