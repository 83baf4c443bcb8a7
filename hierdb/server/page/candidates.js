// A text's candidates as a tree, with the words that decided.

import { SEPARATOR, byId, element, lastName, note, pathAbove, percent, span } from "./common.js";

const WORDS_SHOWN = 5;
const LEAST_WORD_SHARE = 0.15;

// `branches` and `explained` are as those endpoints give them.
export function showCandidates(branches, answers = [], hasChances = true, explained = []) {
  byId("candidates").replaceChildren();
  if (!branches.length) return;
  const words = new Map(explained.map((each) => [each.category, each.words]));
  const figure = hasChances ? "the chance that the text belongs there" : "its share of the scores";
  const meaning = branches[0].confidence === null
    ? "Each figure is the chance of that one category, and several can be right."
    : `A row's figure is ${figure}, with all that lies below it, shown or not.`;
  byId("candidates").append(
    list(asTree(branches, answers, words)),
    note(`${meaning} Words count for (+) or against (\u2212) a candidate.`),
  );
}

// A candidate with more below it gets a row of its own, so that every row's figure means the same.
function asTree(branches, answers, words) {
  const nodes = new Map([["", { children: [] }]]);
  for (const { category, code, confidence, own_confidence } of branches) {
    const answer = answers.find((each) => each.category === category);
    const node = { name: lastName(category), code, confidence, isChosen: answer?.isBroader, children: [] };
    if (own_confidence !== null) {
      const own = { confidence: own_confidence, words: words.get(category) ?? [] };
      const isAlone = !branches.some((each) => pathAbove(each.category) === category)
        && percent(confidence ?? own_confidence) === percent(own_confidence);
      if (isAlone) Object.assign(node, own, { isChosen: Boolean(answer) });
      else node.children.push({ ...own, name: `${node.name} itself`, isChosen: answer && !answer.isBroader, children: [] });
    }
    nodes.set(category, node);
    (nodes.get(pathAbove(category)) ?? nodes.get("")).children.push(node);
  }
  return nodes.get("").children;
}

function list(nodes) {
  const likeliestFirst = nodes.map(folded).toSorted((a, b) => (b.confidence ?? 1) - (a.confidence ?? 1));
  const item = (node) => element("li", {}, row(node), node.children.length && list(node.children));
  return element("ul", {}, ...likeliestFirst.map(item));
}

// Levels at which nothing forks share a line if they share a figure, which keeps a deep tree small.
function folded(node) {
  const [child, other] = node.children;
  if (!child || other) return node;
  if (node.confidence !== null && percent(node.confidence) !== percent(child.confidence)) return node;
  const above = [node.above, node.name].filter(Boolean).join(SEPARATOR);
  return folded({ ...child, above, isChosen: node.isChosen || child.isChosen });
}

function row({ above, name, code, confidence, words, isChosen }) {
  const bar = span("bar", span("fill"));
  bar.firstChild.style.width = `${100 * confidence}%`;
  const made = element(
    "div",
    { className: words ? "node candidate" : "node" },
    span("what", above && span("above", above + SEPARATOR), element("b", {}, name), code && element("code", {}, code)),
    confidence !== null && bar,
    confidence !== null && span("share", percent(confidence)),
    words && span("words", ...strongest(words).map(wordChip)),
  );
  made.classList.toggle("chosen", Boolean(isChosen));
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
