// Take a file, let the user choose its text columns, and download it classified.

import { ask, byId, call, count, element, latestOnly, save, span } from "./common.js";
import { onSettings, settings } from "./settings.js";

let file;

const layout = () => ({
  name: file.name,
  table: byId("sheet").value || null,
  encoding: byId("encoding").value || null,
});
const chosenColumns = () => [...byId("columns").querySelectorAll(":checked")].map((box) => box.value);
const status = (text) => (byId("file-status").textContent = text);

const preview = latestOnly(byId("file-problem"), async (signal) => {
  byId("file-form").hidden = true;
  status("Reading the file\u2026");
  const found = await ask("preview_file", { query: layout(), file, signal }).finally(() => status(""));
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
  if (!text.length) throw new Error("Tick the column that holds the text.");
  status("Classifying\u2026");
  byId("download").disabled = true;
  try {
    const query = { ...layout(), ...settings(), text, format: byId("format").value };
    const name = await save(await call("classify_file", { query, file, signal }));
    status(`Downloaded ${name}.`);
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
  byId("file").value = byId("encoding").value = "";
  byId("file-name").textContent = file.name;
  byId("file-form").hidden = byId("sheet-choice").hidden = true;
  byId("sheet").replaceChildren();
  const isWorkbook = /\.(xls.?|ods)$/i.test(file.name);
  byId("encoding-choice").hidden = isWorkbook;
  byId("format-choice").hidden = false;
  byId("format").value = isWorkbook ? "xlsx" : "csv";
  preview();
}

function showSettings() {
  const { min_confidence, under } = settings();
  byId("file-settings").textContent = [
    min_confidence && `Only answers that are ${Math.round(100 * min_confidence)}% likely.`,
    under && `Only under ${under}.`,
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
byId("sheet").onchange = byId("encoding").onchange = preview;
byId("file-form").onsubmit = (event) => {
  event.preventDefault();
  download();
};
onSettings(showSettings);
