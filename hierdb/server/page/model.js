// The model in service. The page follows it when it is replaced, or when the server comes back.

import { ask, byId, count } from "./common.js";

const POLL_MS = 2000;

const listeners = [];
let isLost = false;

// What /health gives; null until it has answered.
export let model = null;

export const onModel = (listener) => listeners.push(listener);

export async function followModel() {
  if (!document.hidden || !model) await ask("health").then(adopt, lose);
  setTimeout(followModel, POLL_MS);
}

function adopt(found) {
  const isReplaced = model !== null && found.loaded_at !== model.loaded_at;
  const isNew = !model || isReplaced || isLost;
  [model, isLost] = [found, false];
  byId("model-problem").textContent = model.replacement_refused
    ? "The model's file was replaced by one that does not work. These answers are from the earlier model."
    : "";
  if (isReplaced) {
    const time = new Date(model.loaded_at).toLocaleTimeString([], { timeStyle: "short" });
    byId("model-news").textContent = `The model was loaded anew at ${time}. The page shows its answers.`;
  }
  if (!isNew) return;
  document.title = `${model.model} \u00b7 hierdb`;
  byId("model").textContent = [
    model.model,
    `${count(model.categories)} categories`,
    `${count(model.documents)} examples`,
  ].join(" \u00b7 ");
  listeners.forEach((listener) => listener());
}

function lose(error) {
  isLost = true;
  byId("model-problem").textContent = `${error.message} The page goes on when it is back.`;
}
