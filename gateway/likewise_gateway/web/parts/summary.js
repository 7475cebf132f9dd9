// What is said about a summary wherever one is shown.

import { h } from "../lib/dom.js";
import { count, percent, wordCount } from "../lib/text.js";
import { icon } from "./icons.js";

export function lengthOf({ sentences }) {
  return `${count(sentences.length, "sentence")}, ${count(wordCount(sentences), "word")}`;
}

export function absentBadge({ absent }) {
  return absent && h("span.badge.absent", {}, icon("none"), "Seems to lack the subject");
}

export function emptyReason({ sentences, reason }) {
  return !sentences.length && h("p.reason", {}, reason ?? "No sentence was chosen.");
}

export function absentNote(summary) {
  if (!summary.absent) return null;
  const nearest = summary.sentences.length > 0 && h("span.hint", {}, "These sentences are merely the nearest.");
  return h("p.row", {}, absentBadge(summary), nearest);
}

/** Why a sentence was chosen: the terms that counted, and the nearest sentence of an example. */
export function why(workspace, sentence) {
  const { example, terms = [] } = sentence.why ?? {};
  if (!example && !terms.length) return null;
  return h(
    "div.why",
    {},
    terms.length > 0 &&
      h(
        "p.terms",
        {},
        "Counted: ",
        terms.map((term) => [h("span.term", {}, term), " "]),
      ),
    example &&
      h(
        "p",
        {},
        `${percent(example.similarity)} like `,
        h("q", { dir: "auto" }, example.text),
        ` in ${workspace.nameOf(example.document)}`,
      ),
  );
}
