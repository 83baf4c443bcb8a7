// The row to decide. The page moves on only when the server has saved a decision.

import { NOWHERE, byId, count, element, lastName, latestOnly } from "../page/common.js";
import { option, showOptions } from "./options.js";
import { pickLikely, picked, toggle } from "./picked.js";
import { updateProgress } from "./progress.js";
import { ask } from "./server.js";

let card = null;
let busy = false;

export const load = () => step("turn");
export const undo = () => step("undo", {});

// No category at all skips the row.
export function decide(categories) {
  if (card) step("decide", { row: card.row, categories });
}

// Where a row takes several categories, choosing one only ticks it.
export function choose(category) {
  if (!card || busy || category === undefined) return;
  if (!card.takes_several || category === NOWHERE) return decide([category]);
  toggle(category);
  if (byId("search").value) leaveSearch();
}

export function tick() {
  if (card?.takes_several) choose(option());
}

export function accept() {
  if (byId("search").value.trim()) choose(option());
  else if (picked.size) decide([...picked]);
  else if (option()) decide([option()]);
}

// Keys that come while a step is under way were meant for no row that has been seen.
async function step(endpoint, json) {
  if (busy) return;
  busy = true;
  try {
    show(await ask(endpoint, { json }));
    byId("problem").textContent = "";
  } catch (error) {
    byId("problem").textContent = error.status ? error.message : `${error.message} That was not saved.`;
    if (error.status === 409) show(await ask("turn"));
  } finally {
    busy = false;
  }
}

function show({ card: next, last }) {
  card = next;
  byId("card").hidden = !card;
  byId("done").hidden = Boolean(card);
  byId("undo").disabled = !last;
  const chosen = last?.categories.map(lastName).join(", ");
  byId("last").textContent = last ? `Last: ${last.text} \u2192 ${chosen || "skipped"}` : "";
  document.body.classList.toggle("several", Boolean(card?.takes_several));
  pickLikely(card?.takes_several ? card.options.filter(({ category }) => category !== NOWHERE) : []);
  leaveSearch();
  updateProgress();
  if (!card) return;
  byId("kind").textContent = [
    `Row ${count(card.row + 1)}`,
    card.identical > 1 && `decides ${count(card.identical)} identical rows`,
    card.is_random ? "random: it measures the model, and a skip counts as a mistake" : "teaches the model",
  ].filter(Boolean).join(" \u00b7 ");
  byId("text").textContent = card.text;
  byId("cells").replaceChildren(
    ...card.columns.flatMap(([name, cell]) => [element("dt", {}, name), element("dd", { dir: "auto" }, cell)]),
  );
}

export function leaveSearch() {
  byId("search").value = "";
  byId("search").blur();
  if (card) showOptions(card.options, choose);
}

const search = latestOnly(byId("problem"), async (signal) => {
  const typed = byId("search").value.trim();
  const found = typed ? await ask("search", { query: { typed }, signal }) : card?.options;
  if (found && typed === byId("search").value.trim()) showOptions(found, choose);
});

// Enter must take what was typed, even if it comes before the results do.
export let searching = Promise.resolve();
byId("search").oninput = () => (searching = search());
