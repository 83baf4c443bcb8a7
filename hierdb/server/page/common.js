// What the three parts of the page share.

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
export async function call(endpoint, { query = {}, json, file, signal } = {}) {
  const pairs = Object.entries(query).flatMap(([name, given]) =>
    [given].flat().filter((value) => value !== null).map((value) => [name, value]),
  );
  const response = await fetch(`${endpoint}?${new URLSearchParams(pairs)}`, {
    method: json || file ? "POST" : "GET",
    headers: { "content-type": json ? "application/json" : "application/octet-stream" },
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
