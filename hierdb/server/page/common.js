// What the pages share.

export const SEPARATOR = " > ";
export const NOWHERE = "(nowhere)";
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

export const button = (className, label, onclick) => element("button", { type: "button", className, onclick }, label);
export const lastName = (path) => path.split(SEPARATOR).at(-1);
export const pathAbove = (path) => path.split(SEPARATOR).slice(0, -1).join(SEPARATOR);

// A category by its own name, which is what tells it from its neighbours.
export const named = (path, code) =>
  span("what", element("b", { dir: "auto" }, lastName(path)), code && element("code", {}, code));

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
    throw new Error(file ? "The file could not be sent. If it has changed, choose it again." : "The server does not answer.");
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

// A refusal will be the same next time. Any other failure may not, so it offers to `retry`.
export function showProblem(place, error, retry) {
  const mayPass = !error.status || error.status === 408 || error.status >= 500;
  place.replaceChildren(error.message, ...(retry && mayPass ? [" ", button("link", "Try again", retry)] : []));
}

// Wrap a job so that each run cancels the one before it, and a failure is shown in `problem`.
export function latestOnly(problem, job) {
  let running;
  return async function run() {
    running?.abort();
    const { signal } = (running = new AbortController());
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    if (signal.aborted) return;
    problem.textContent = "";
    await job(signal).catch((error) => signal.aborted || showProblem(problem, error, run));
  };
}
