// What the table's cells and headings say.

import { plainly } from "../data/wording.js";
import { factsOf, tally } from "../lib/arranging.js";
import { fill, h } from "../lib/dom.js";
import { placeOf } from "../lib/place.js";
import { link } from "../lib/route.js";
import { count, shorten } from "../lib/text.js";
import { icon } from "./icons.js";
import { emptyReason } from "./summary.js";

/** More than the tallest row shows. */
const QUOTED_CHARACTERS = 2000;

/** The address at which a cell is checked. */
export function reviewLink({ column, document }, arrangement) {
  return link("review", { intent: column.id, document, revision: column.cell(document)?.revision, ...arrangement });
}

export function drawCell(element, cell) {
  element.dataset.state = cell.isOwn ? "own" : cell.state;
  const { sentences, summary, error } = cell;
  fill(
    element,
    sentences.length > 0 && h("p.quoted", { dir: "auto" }, shorten(joined(sentences), QUOTED_CHARACTERS)),
    error && h("p.reason", {}, plainly(error.detail)),
    summary && !summary.absent && emptyReason(summary),
    h("p.cited", {}, stateBadge(cell), sentences.length > 0 && citation(sentences)),
  );
}

/** A cell that was simply found needs none. */
export function stateBadge({ state, sentences, isOwn }) {
  if (isOwn) return h("span.badge.own", {}, icon("check"), sentences.length ? "Your answer" : "Nothing here, you said");
  if (state === "unsure") return h("span.badge.marked", {}, sentences.length ? "Unsure" : "Nothing to quote");
  if (state === "absent") return h("span.badge.plain", {}, icon("none"), "Not found");
  return state === "failed" && h("span.badge", {}, "No answer");
}

function joined(sentences) {
  const gap = (sentence, before) => (!before ? "" : sentence.index === before.index + 1 ? " " : " … ");
  return sentences.map((sentence, place) => gap(sentence, sentences[place - 1]) + sentence.text).join("");
}

/** Where the first sentence is, and how many there are, since the cell may not show them all. */
function citation(sentences) {
  const [first] = sentences;
  const facts = [placeOf(first), sentences.length > 1 && count(sentences.length, "sentence")].filter(Boolean);
  return [first.section && h("span.section", { dir: "auto" }, first.section), facts.map((fact) => h("span", {}, fact))];
}

export function rowHeading({ label, warnings, metadata }) {
  const facts = factsOf(metadata).join(", ");
  return [
    h("p.name", { dir: "auto", title: label }, label),
    warnings.length > 0 &&
      h("p.unread", { title: warnings.join("\n") }, h("b", {}, "Not all read: "), warnings.join(" ")),
    facts && h("p.facts", { dir: "auto", title: facts }, facts),
  ].filter(Boolean);
}

/** Returns its `element`, and `draw`, which brings it up to date. */
export function columnHeading(table, column, onOpen) {
  const [name, status] = [h("span", { dir: "auto" }), h("p.facts")];
  const nameIt = h("span.name-it", { "aria-hidden": true }, icon("pencil"), "Name it");
  const bar = h("progress", { "aria-hidden": true });
  const open = h("button.quiet", { onclick: onOpen, "aria-haspopup": "dialog", "data-key": column.id });
  function draw() {
    const { isTaught, isSettled, error, job } = column;
    const counts = tally(table.rows, [column]);
    const parts = { found: "found", unsure: "unsure", absent: "not found", failed: "without an answer" };
    const said = Object.entries(parts).flatMap(([state, word]) => (counts[state] ? `${counts[state]} ${word}` : []));
    const text = !isTaught ? "Nothing shown yet" : error ? "Could not be made" : said.join(", ") || "Starting…";
    if (name.textContent !== column.name) {
      name.textContent = open.title = column.name;
      // Without a name, the workbook would say "Intent 1".
      fill(open, name, (column.intent.name ?? column.intent.query) ? icon("down") : nameIt);
    }
    if (status.textContent !== text) status.textContent = text;
    bar.hidden = isSettled;
    bar.value = job?.status?.progress ?? 0;
  }
  return { element: h("div", { role: "columnheader" }, open, status, bar), draw };
}
