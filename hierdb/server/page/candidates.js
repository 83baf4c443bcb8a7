// A text's answer, and its candidates as a tree with the words that decided.

import { SEPARATOR, ask, byId, element, latestOnly, note, pathLabel, percent, span } from "./common.js";
import { onSettings, settings } from "./settings.js";

const CANDIDATES = 5;
const WORDS_SHOWN = 5;
const LEAST_WORD_SHARE = 0.15;

// The method whose confidences each stand alone, if the model is multi-label.
let severalBy = null;
const givesSeveral = () => severalBy !== null && settings().method === severalBy;

export function giveSeveralBy(method) {
  severalBy = method;
  update();
}

const update = latestOnly(byId("text-problem"), async (signal) => {
  const text = byId("text").value;
  if (!text.trim()) {
    show(note("Its likeliest categories appear here as you type, with the words that decided."));
    return;
  }
  const { min_confidence, ...scoring } = settings();
  const json = { text, ...scoring, k: CANDIDATES };
  const [answers, candidates] = await Promise.all([
    ask("classify", { json: { ...json, min_confidence, k: givesSeveral() && min_confidence ? CANDIDATES : 1 }, signal }),
    ask("classify", { json, signal }),
  ]).catch((error) => {
    if (!signal.aborted) show();
    throw error;
  });
  if (!candidates.length) {
    show(note("No answer: the model knows nothing in this text."));
    return;
  }
  const [answer] = answers;
  const headline = answer
    ? element("div", {}, ...answers.map(answerLine))
    : note("No category reaches the minimum confidence.");
  show(headline, candidates, answer);
  // The words take longer, and some methods have none.
  const explained = await ask("explain", { json, signal }).catch((error) => {
    if (error.status !== 400) throw error;
    return [];
  });
  if (explained.length && !signal.aborted) show(headline, explained, answer);
});

function show(headline = "", candidates = [], answer = null) {
  byId("answer").replaceChildren(headline);
  byId("candidates").replaceChildren();
  if (!candidates.length) return;
  const branch = givesSeveral() ? "A branch shows its likeliest candidate." : "A branch sums the candidates shown.";
  byId("candidates").append(
    branches(asTree(candidates), answer),
    note(`Words count for (+) or against (\u2212) a candidate. ${branch}`),
  );
}

function answerLine({ category, code, confidence }) {
  return element(
    "p",
    { className: "best" },
    span("what", pathLabel(category), code && element("code", {}, code)),
    span("share", percent(confidence)),
  );
}

function asTree(candidates) {
  const root = { children: new Map() };
  for (const candidate of candidates) {
    let node = root;
    for (const name of candidate.category.split(SEPARATOR)) {
      if (!node.children.has(name)) {
        const path = node === root ? name : node.path + SEPARATOR + name;
        node.children.set(name, { name, path, total: 0, children: new Map() });
      }
      node = node.children.get(name);
      node.total = givesSeveral() ? Math.max(node.total, candidate.confidence) : node.total + candidate.confidence;
    }
    node.candidate = candidate;
  }
  return root;
}

function branches(parent, answer) {
  const items = [...parent.children.values()]
    .map((node) => folded(node, answer))
    .map((node) => element("li", {}, row(node, answer), node.children.size && branches(node, answer)));
  return element("ul", {}, ...items);
}

// Levels at which nothing forks share a line, which keeps a deep tree small.
function folded(node, answer) {
  if (node.children.size !== 1 || node.candidate || node.path === answer?.category) return node;
  const [child] = node.children.values();
  return folded({ ...child, name: node.name + SEPARATOR + child.name }, answer);
}

function row({ name, path, total, candidate }, answer) {
  const chosen = path === answer?.category;
  const confidence = (chosen ? answer : candidate)?.confidence ?? total;
  const bar = span("bar", span("fill"));
  bar.firstChild.style.width = `${100 * confidence}%`;
  const made = element(
    "div",
    { className: candidate ? "node candidate" : "node" },
    span("what", span("name", pathLabel(name)), candidate?.code && element("code", {}, candidate.code)),
    bar,
    span("share", percent(confidence)),
    candidate && span("words", ...strongest(candidate.words ?? []).map(wordChip)),
  );
  made.classList.toggle("chosen", chosen);
  return made;
}

function strongest(words) {
  const size = ({ weight }) => Math.abs(weight);
  const first = words.toSorted((a, b) => size(b) - size(a)).slice(0, WORDS_SHOWN);
  return first.filter((word) => size(word) >= Math.max(0.005, LEAST_WORD_SHARE * size(first[0])));
}

function wordChip({ word, weight }) {
  const [kind, sign] = weight > 0 ? ["for", "+"] : ["against", "\u2212"];
  const size = element("small", {}, sign + Math.abs(weight).toFixed(2));
  return span(`word ${kind}`, element("bdi", {}, word), " ", size);
}

byId("text").oninput = update;
onSettings(update);
update();
