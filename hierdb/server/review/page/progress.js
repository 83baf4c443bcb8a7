// How much of the feed is filed at the chosen precision, and the download.

import { byId, count, latestOnly, percent, save } from "../page/common.js";
import { ask, send } from "./server.js";

const POLL_MS = 2000;

let precision;

export const updateProgress = latestOnly(byId("learning-problem"), async (signal) => {
  const found = await ask("progress", { query: { precision }, signal });
  const { rows, by_person, by_model, sample_rows, shortfall, unlearned, revision, problem } = found;
  byId("share").textContent = percent((by_person + by_model) / rows);
  byId("by-person").style.width = `${(100 * by_person) / rows}%`;
  byId("by-model").style.width = `${(100 * by_model) / rows}%`;
  byId("counts").textContent =
    `${count(by_person)} by hand and ${count(by_model)} by the model, of ${count(rows)} rows.`;
  byId("sample").textContent = shortfall ?? `Shown by ${count(sample_rows)} random rows, with 95% assurance.`;
  byId("learning").textContent = `Model revision ${revision}. ` +
    (unlearned ? `Decisions still to learn: ${count(unlearned)}.` : "It has learned every decision.");
  byId("learning-problem").textContent = problem ?? "";
});

export function followProgress(first) {
  precision = first;
  byId("precision").value = Number((100 * first).toPrecision(6));
  setInterval(() => document.hidden || updateProgress(), POLL_MS);
}

byId("precision").oninput = ({ target }) => {
  if (!target.checkValidity()) return;
  precision = Number((target.value / 100).toPrecision(6));
  updateProgress();
};

byId("download").onclick = async ({ target }) => {
  target.disabled = true;
  try {
    await save(await send("download", { query: { precision, format: byId("format").value } }));
  } catch (error) {
    byId("problem").textContent = error.message;
  } finally {
    target.disabled = false;
  }
};
