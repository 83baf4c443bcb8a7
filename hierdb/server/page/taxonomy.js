// Browse and search the taxonomy. Only what is opened is fetched, a page at a time.

import { SEPARATOR, ask, byId, count, element, latestOnly, note, span } from "./common.js";
import { searchUnder } from "./settings.js";

const PAGE_ROWS = 100;

const report = (error) => (byId("tree-problem").textContent = error.message);

const update = latestOnly(byId("tree-problem"), async (signal) => {
  const search = byId("search").value.trim();
  const list = element("ul");
  await addPage(list, search ? { search } : { depth: 1 }, signal);
  byId("tree").replaceChildren(list.children.length ? list : note("No category matches."));
  byId("tree").scrollTop = 0;
});

async function addPage(list, query, signal) {
  const offset = list.children.length;
  const page = await ask("tree", { query: { ...query, offset, limit: PAGE_ROWS }, signal });
  list.append(...page.categories.map((category) => item(category, "search" in query)));
  const left = page.total - list.children.length;
  if (left <= 0) return;
  const button = element("button", { type: "button", className: "more" }, `Show more (${count(left)} left)`);
  const last = element("li", {}, button);
  button.onclick = () => {
    last.remove();
    addPage(list, query).catch(report);
  };
  list.append(last);
}

function item({ category, name, code, children, documents }, withPath) {
  const above = withPath && category.slice(0, -name.length - SEPARATOR.length);
  const label = [name, code && element("code", {}, code), above && span("above", above)];
  const toggle = children
    ? element("button", { type: "button", className: "what", ariaExpanded: "false" }, ...label)
    : span("what", ...label);
  const under = element(
    "button",
    { type: "button", className: "chip", title: `Classify under ${category} alone` },
    "classify here",
  );
  under.onclick = () => searchUnder(category);
  const line = element("div", { className: "line" }, toggle, children && under);
  line.append(span("size", count(documents)));
  const made = element("li", {}, line);
  if (children) toggle.onclick = () => openOrClose(made, toggle, category);
  return made;
}

function openOrClose(item, toggle, category) {
  const open = item.querySelector("ul");
  toggle.ariaExpanded = String(!open);
  if (open) open.remove();
  else addPage(item.appendChild(element("ul")), { under: category, depth: 1 }).catch(report);
}

byId("search").oninput = update;
update();
