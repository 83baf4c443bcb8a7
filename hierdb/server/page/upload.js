// Take a file, let the user choose its text columns, and download it classified.

import { ask, byId, call, count, element, lastName, latestOnly, percent, save, span } from "./common.js";
import { onChange, settings } from "./settings.js";

// What each count of /classify_file means.
const OUTCOMES = {
  filed: "filed: the best guess reaches the minimum confidence",
  broader: "broader: only a branch around the best guess does",
  review: "for review: nothing reaches it",
  no_evidence: "no evidence: nothing in the text points to a category",
  answered: "answered with the best guess",
  unanswered: "not answered",
};
// The server names its options, where the page has controls.
const IN_PAGE_TERMS = [
  [/encoding=([\w-]+)/g, "$1 under Encoding"],
  [/header_row=(\d+)/g, "$1 under Header row"],
  [/table=NAME/g, "Sheet"],
  [/`(hierdb \w+)`/g, "the command $1"],
];

let file;

const layout = () => ({
  name: file.name,
  table: byId("sheet").value || null,
  encoding: byId("encoding").value || null,
  header_row: byId("header-row").value || null,
});
const chosenColumns = () => [...byId("columns").querySelectorAll(":checked")].map((box) => box.value);

function status(text, ...counts) {
  byId("file-status").textContent = text;
  byId("file-counts").replaceChildren(...counts);
}

function reworded(error) {
  for (const [term, words] of IN_PAGE_TERMS) error.message = error.message.replace(term, words);
  throw error;
}

function countLines(counts) {
  const rows = Object.values(counts).reduce((a, b) => a + b, 0);
  const line = ([key, meaning]) =>
    element("li", {}, element("b", {}, count(counts[key])), span("share", percent(counts[key] / rows)), span("", meaning));
  return Object.entries(OUTCOMES).filter(([key]) => counts[key]).map(line);
}

const preview = latestOnly(byId("file-problem"), async (signal) => {
  byId("file-form").hidden = true;
  status("Reading the file\u2026");
  const found = await ask("preview_file", { query: layout(), file, signal }).catch(reworded).finally(() => status(""));
  byId("file-name").textContent = `${file.name} \u00b7 ${count(found.rows)} rows`;
  byId("sheet").replaceChildren(...found.tables.map((name) => new Option(name, name)));
  byId("sheet").value = found.table;
  byId("sheet-choice").hidden = found.tables.length < 2;
  byId("columns").replaceChildren(
    ...found.columns.map((name, index) =>
      element(
        "label",
        {},
        element("input", { type: "checkbox", value: name, checked: found.likely_text.includes(name) }),
        element("b", {}, name),
        span("sample", found.first_rows.map((row) => row[index]).filter(Boolean).join(" \u00b7 ")),
      ),
    ),
  );
  byId("file-form").hidden = false;
});

const download = latestOnly(byId("file-problem"), async (signal) => {
  const text = chosenColumns();
  if (!text.length) throw Object.assign(new Error("Tick the column that holds the text."), { status: 400 });
  status("Classifying\u2026");
  byId("download").disabled = true;
  try {
    const query = { ...layout(), ...settings(), text, format: byId("format").value };
    const settingsUsed = settingsInWords();
    const response = await call("classify_file", { query, file, signal }).catch(reworded);
    const counts = JSON.parse(response.headers.get("hierdb-counts"));
    status(`Downloaded ${await save(response)}. ${settingsUsed}`, ...countLines(counts));
  } catch (error) {
    status("");
    throw error;
  } finally {
    byId("download").disabled = false;
  }
});

function take(given) {
  if (!given) return;
  file = given;
  byId("file").value = byId("encoding").value = byId("header-row").value = "";
  status("");
  byId("file-name").textContent = file.name;
  byId("file-form").hidden = byId("sheet-choice").hidden = true;
  byId("sheet").replaceChildren();
  const isWorkbook = /\.(xls.?|ods)$/i.test(file.name);
  byId("encoding-choice").hidden = isWorkbook;
  byId("format-choice").hidden = byId("header-choice").hidden = false;
  byId("format").value = isWorkbook ? "xlsx" : "csv";
  preview();
}

function settingsInWords() {
  const { method, min_confidence, under } = settings();
  return [
    min_confidence
      ? `Minimum confidence: ${percent(min_confidence)}.`
      : "With no minimum confidence, a row gets its best guess, however weak.",
    method && `Method: ${method}.`,
    under && `Only under ${lastName(under)}.`,
  ].filter(Boolean).join(" ");
}

// The whole page takes a drop: the browser would otherwise leave it to show the file.
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    byId("drop").classList.toggle("ready", kind === "dragover");
    if (kind !== "drop") return;
    take(event.dataTransfer.files[0]);
    byId("drop").scrollIntoView({ block: "nearest" });
  });
}
byId("file").onchange = (event) => take(event.target.files[0]);
byId("sheet").onchange = byId("encoding").onchange = byId("header-row").onchange = preview;
byId("file-form").onsubmit = (event) => {
  event.preventDefault();
  download();
};
onChange(() => (byId("file-settings").textContent = settingsInWords()));

// On a small screen, what the file led to would often lie below the edge.
new MutationObserver(() => {
  if (byId("file-news").textContent.trim()) byId("file-news").scrollIntoView({ block: "nearest" });
}).observe(byId("file-news"), { childList: true, subtree: true });
