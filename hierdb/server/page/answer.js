// A text's answer: what it is, how far to trust it, and why there is none.

import { showCandidates } from "./candidates.js";
import {
  NOWHERE, ask, button, byId, element, lastName, latestOnly, named, note, pathAbove, percent, span,
} from "./common.js";
import { model } from "./model.js";
import { onChange, searchUnder, settings } from "./settings.js";

const CANDIDATES = 5;
// From each confidence on: a look, and what it means.
const VERDICTS = [
  [0.8, "sure", "Likely"],
  [0.5, "unsure", "Unsure"],
  [0, "weak", "Weak guess"],
];

// What the candidates on the page belong to. The minimum confidence does not change them.
let shownFor;

const show = (...parts) => byId("answer").replaceChildren(...parts);
const hasChances = () => !settings().method;
const givesSeveral = () => hasChances() && model.kind === "multi-label";

const update = latestOnly(byId("text-problem"), async (signal) => {
  const text = byId("text").value;
  if (!text.trim()) return;
  const { min_confidence, ...scoring } = settings();
  const json = { text, ...scoring, k: CANDIDATES };
  const [answers, branches] = await Promise.all([
    rowsOf(text, { ...scoring, min_confidence, k: givesSeveral() && min_confidence ? CANDIDATES : 1 }, signal),
    ask("branches", { json, signal }),
  ]).catch((error) => {
    if (!signal.aborted) show();
    throw error;
  });
  const best = branches.reduce((a, b) => (b.own_confidence > (a?.own_confidence ?? -1) ? b : a), null);
  const parts = answers[0].category
    ? answers.map((each) => card(each, best))
    : await whyNone(text, answers[0], best, signal);
  if (signal.aborted) return;
  show(...parts);
  const chosen = answers.map((each) => ({ ...each, isBroader: isBroader(each, best) }));
  showCandidates(branches, chosen, hasChances());
  // The words take longer. Some methods have none, and nor has a very long text.
  const explained = await ask("explain", { json, signal }).catch((error) => {
    if (error.status !== 400 && error.status !== 422) throw error;
    return [];
  });
  if (!signal.aborted) showCandidates(branches, chosen, hasChances(), explained);
});

// A minimum of 0 changes no answer, but gives a row without one its status.
const rowsOf = (text, options, signal) =>
  ask("classify_many", { json: { texts: [text], ...options, min_confidence: options.min_confidence ?? 0 }, signal });

// A model of format 1 gives no status.
const isBroader = ({ status, confidence }, best) =>
  status ? status === "broader" : confidence > best?.own_confidence + 1e-5;

function shortfall({ category, own_confidence }) {
  const [own, least] = [own_confidence, settings().min_confidence].map(percent);
  const gap = own === least ? "is just under" : `at ${own}, is under`;
  return `best guess, ${lastName(category)}, ${gap} the minimum of ${least}`;
}

function card(answer, best) {
  const [look, verdict, reason] = judged(answer, best);
  return element(
    "div",
    { className: `best ${look}` },
    named(answer.category, answer.code),
    span("share", span("verdict", verdict), " ", percent(answer.confidence)),
    element("p", { className: "reason" }, reason),
    element("p", { className: "note path", dir: "auto" }, pathAbove(answer.category)),
  );
}

function judged(answer, best) {
  if (isBroader(answer, best)) {
    const branch = answer.category === best.category
      ? "It reaches the minimum only with the categories below it."
      : "This is the narrowest branch around it that reaches the minimum.";
    return ["broader", "Broader", `Not a final answer: the ${shortfall(best)}. ${branch}`];
  }
  if (!hasChances()) {
    return ["unsure", "Best match", "This method's figure is a share of the scores, not the chance of being right."];
  }
  const [, look, verdict] = VERDICTS.find(([least]) => answer.confidence >= least);
  return [look, verdict, look === "weak" && "More likely wrong than right."];
}

async function whyNone(text, { best_guess }, best, signal) {
  const none = (why) => element("p", { className: "none" }, element("b", {}, "No answer. "), why);
  const { method, under } = settings();
  if (best_guess === NOWHERE) return [none("The text is most like the examples that belong nowhere in this taxonomy.")];
  const parts = best
    ? [none(`The ${shortfall(best)}${givesSeveral() ? "" : ", and so is every branch around it"}.`)]
    : [none(under ? `Nothing under ${lastName(under)} fits this text.` : "Nothing in this text points to a category.")];
  const [elsewhere] = under ? await rowsOf(text, { method }, signal) : [];
  if (!elsewhere?.category || elsewhere.category === best?.category) return parts;
  const offer = note(`In the whole taxonomy, the best guess is ${lastName(elsewhere.category)}, at ${percent(elsewhere.confidence)}. `);
  offer.append(button("link", "Search everywhere", () => searchUnder(null)));
  return [...parts, offer];
}

onChange(() => {
  const text = byId("text").value;
  const asked = JSON.stringify([text, settings().method, settings().under, model.loaded_at]);
  if (asked !== shownFor) showCandidates([]);
  shownFor = asked;
  show(note(text.trim() ? "Classifying\u2026" : "Its likeliest categories appear here as you type, with the words that decided."));
  update();
});
