// Browse and search the taxonomy. Only what is opened is fetched, a page at a time.

import { ask, button, byId, count, element, latestOnly, note, pathAbove, showProblem, span } from "./common.js";
import { onModel } from "./model.js";
import { searchUnder } from "./settings.js";

const PAGE_ROWS = 100;

const update = latestOnly(byId("tree-problem"), async (signal) => {
  const search = byId("search").value.trim();
  const list = element("ul");
  await addPage(list, search ? { search } : { depth: 1 }, signal);
  byId("tree").replaceChildren(list.children.length ? list : note("No category matches."));
  byId("tree").scrollTop = 0;
});

async function addPage(list, query, signal) {
  const offset = list.children.length;
  byId("tree-problem").textContent = "";
  const page = await ask("tree", { query: { ...query, offset, limit: PAGE_ROWS }, signal });
  list.append(...page.categories.map((category) => item(category, "search" in query)));
  const left = page.total - list.children.length;
  if (left <= 0) return;
  const last = element("li");
  const more = () => {
    last.remove();
    addPage(list, query).catch((error) => {
      list.append(last);
      showProblem(byId("tree-problem"), error, more);
    });
  };
  last.append(button("more", `Show more (${count(left)} left)`, more));
  list.append(last);
}

function item({ category, name, code, children, documents }, withPath) {
  const above = withPath && pathAbove(category);
  const label = [name, code && element("code", {}, code), above && span("above", above)];
  const toggle = children
    ? element("button", { type: "button", className: "what", ariaExpanded: "false" }, ...label)
    : span("what", ...label);
  const under = button("chip", "classify here", () => {
    searchUnder(category);
    byId("text").scrollIntoView({ block: "nearest" });
  });
  under.title = `Classify under ${category} alone`;
  const line = element("div", { className: "line" }, toggle, children && under, span("size", count(documents)));
  const made = element("li", {}, line);
  if (children) toggle.onclick = () => openOrClose(made, toggle, category);
  return made;
}

function openOrClose(item, toggle, category) {
  const open = item.querySelector("ul");
  toggle.ariaExpanded = String(!open);
  if (open) return open.remove();
  const list = item.appendChild(element("ul"));
  addPage(list, { under: category, depth: 1 }).catch((error) => {
    list.remove();
    toggle.ariaExpanded = "false";
    showProblem(byId("tree-problem"), error, toggle.onclick);
  });
}

byId("search").oninput = update;
onModel(update);
