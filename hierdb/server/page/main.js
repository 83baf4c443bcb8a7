import { ask, byId, count } from "./common.js";
import { giveSeveralBy } from "./candidates.js";
import "./taxonomy.js";
import "./upload.js";

const health = await ask("health");
document.title = `${health.model} \u00b7 hierdb`;
byId("model").textContent = [
  health.model,
  `${count(health.categories)} categories`,
  `${count(health.documents)} examples`,
].join(" \u00b7 ");
byId("method").append(...health.methods.map((method) => new Option(method)));
byId("method").value = health.default_method;
if (health.kind === "multi-label") giveSeveralBy(health.default_method);
