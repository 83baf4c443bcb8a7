// What the pages share.

export const SEPARATOR = " > ";
const TYPING_PAUSE_MS = 150;

export const byId = (id) => document.getElementById(id);
export const count = (number) => number.toLocaleString("en");

// Strings among the children become text nodes, so users' text is never read as HTML.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const span = (className, ...children) => element("span", { className }, ...children);
export const note = (text) => element("p", { className: "note" }, text);

// A path with its last name standing out.
export function pathLabel(path) {
  const name = path.split(SEPARATOR).at(-1);
  return span("path", span("above", path.slice(0, path.length - name.length)), element("b", {}, name));
}

// Fetch an endpoint. A refusal is thrown with the server's own message.
export async function call(endpoint, { query = {}, json, file, headers, signal } = {}) {
  const pairs = Object.entries(query).flatMap(([name, given]) =>
    [given].flat().filter((value) => value !== null).map((value) => [name, value]),
  );
  const response = await fetch(`${endpoint}?${new URLSearchParams(pairs)}`, {
    method: json || file ? "POST" : "GET",
    headers: { "content-type": json ? "application/json" : "application/octet-stream", ...headers },
    body: json ? JSON.stringify(json) : file,
    signal,
  }).catch((error) => {
    if (signal?.aborted) throw error;
    throw new Error(file ? "The file could not be sent. Choose it again." : "The server does not answer.");
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  const message = detail ?? `The server answered with status ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status });
}

export const ask = async (endpoint, options) => (await call(endpoint, options)).json();

// Hand a response to the browser as a download, and give its name.
export async function save(response) {
  const name = decodeURIComponent(response.headers.get("content-disposition").split("''")[1]);
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
  return name;
}

export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  return share >= 0.995 && share < 1 ? ">99%" : `${Math.round(100 * share)}%`;
}

// Wrap a job so that each run cancels the one before it, and a failure is shown in `problem`.
export function latestOnly(problem, job) {
  let running;
  return async () => {
    running?.abort();
    const { signal } = (running = new AbortController());
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    if (signal.aborted) return;
    problem.textContent = "";
    await job(signal).catch((error) => {
      if (!signal.aborted) problem.textContent = error.message;
    });
  };
}
