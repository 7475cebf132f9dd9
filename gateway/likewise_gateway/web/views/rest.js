// Step 3: a summary of every document that is not an example.

import { EXPORTS } from "../data/job.js";
import { sleep, wasAborted } from "../lib/async.js";
import { fill, h } from "../lib/dom.js";
import { citationOf } from "../lib/place.js";
import { link, redraw, remember } from "../lib/route.js";
import { byName, count } from "../lib/text.js";
import { meter, oneAtATime, select } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { empty, failed, loading } from "../parts/states.js";
import { answerOf, emptyReason, isUnsure, lengthOf, nearest, presenceNote } from "../parts/summary.js";

const PREVIEW_SENTENCES = 5;
/** `order` is the export's name for it. A job's positions follow the documents' names. */
const ORDERS = new Map([
  ["name", { label: "By name", order: "position", compare: (a, b) => byName(a.document_name, b.document_name) }],
  ["most", { label: "Most confident first", order: "most_confident", compare: (a, b) => byConfidence(b, a) }],
  ["least", { label: "Least confident first", order: "least_confident", compare: byConfidence }],
]);

function byConfidence(a, b) {
  return (a.summary?.confidence ?? 0) - (b.summary?.confidence ?? 0);
}

export async function rest({ root, workspace, parameters, signal }) {
  fill(root, loading("Learning from your examples…"));
  await workspace.examples.saved();
  signal.throwIfAborted();
  const { intent, rest: documents } = workspace;
  const examples = workspace.examples.all;
  if (!examples.size && !intent?.query && !intent?.feedback.length && !intent?.edited) {
    const advice = "Highlight what matters in one document, or better three. The others are then summarized likewise.";
    return fill(root, empty("Show it an example first", advice, link("show"), "Start highlighting"));
  }
  if (!documents.length) {
    const advice = "There is nothing left to summarize. Add more documents of the same kind.";
    return fill(root, empty("Every document is an example", advice, link("collect"), "Add documents"));
  }

  let sort = ORDERS.has(parameters.get("sort")) ? parameters.get("sort") : "name";
  const { job } = workspace;
  /** The job's results in the order shown, each with its `element`. */
  const results = [];
  const list = h("ol.results");
  const progress = h("p.progress", { role: "status" });
  const exporters = Object.entries(EXPORTS).map(([name, kind]) => {
    const onclick = oneAtATime(() => job.download(kind, ORDERS.get(sort).order).catch(giveUp));
    return h("button.small", { onclick, disabled: true, "aria-label": `Export as ${name}` }, icon("download"), name);
  });

  function giveUp(error) {
    if (wasAborted(error)) return;
    job.forget();
    fill(root, failed(error));
  }

  function drawProgress() {
    const done = job.isDone;
    const failures = results.filter(({ error }) => error).length;
    const absent = results.filter(({ summary }) => summary?.absent).length;
    const unsure = results.filter(({ summary }) => summary && isUnsure(summary)).length;
    for (const button of exporters) button.disabled = !done;
    const tally = [
      `${count(results.length - failures, "document")} summarized from ${guidance(intent, examples)}.`,
      absent > 0 && ` ${absent} ${absent === 1 ? "seems" : "seem"} to lack the subject.`,
      unsure > 0 && ` ${unsure} ${unsure === 1 ? "is" : "are"} unsure.`,
      failures > 0 && ` ${failures} failed.`,
    ];
    const bar = h("progress", { value: results.length, max: documents.length, "aria-label": "Summaries" });
    progress.ariaBusy = !done;
    const waiting = job.reason && ` ${job.reason}`;
    fill(progress, done ? tally : [bar, `${results.length} of ${count(documents.length, "document")}…`, waiting]);
  }

  function drawNewResults() {
    for (const result of job.results.slice(results.length)) {
      const place = results.findLastIndex((other) => ORDERS.get(sort).compare(other, result) <= 0) + 1;
      result.element = draw(result);
      list.insertBefore(result.element, results[place]?.element ?? null);
      results.splice(place, 0, result);
    }
    drawProgress();
  }

  function draw(result) {
    const href = link("review", { document: result.document, revision: intent.revision, sort });
    return card(result, href, () => {
      job.discard();
      redraw();
    });
  }

  function reorder(order) {
    remember({ sort: (sort = order) });
    results.sort(ORDERS.get(sort).compare);
    fill(
      list,
      results.map((result) => (result.element = draw(result))),
    );
  }

  const orders = Array.from(ORDERS, ([value, { label }]) => [value, label]);
  drawNewResults();
  fill(
    root,
    h("div.row.between.results-head", {}, h("div", {}, h("h1", {}, "The rest, likewise"), progress), [
      h("div.row", {}, select({ "aria-label": "Sort by" }, orders, sort, reorder), h("div.group", {}, exporters)),
    ]),
    list,
  );
  // Coming back, the summaries are at hand, and the scroll position can be restored once they are drawn.
  await Promise.race([job.follow(drawNewResults, signal).catch(giveUp), sleep(200)]);
}

function guidance({ query, feedback, edited }, examples) {
  const parts = [
    examples.size && count(examples.size, "example"),
    query && "your question",
    feedback.length && "your feedback",
    edited && "your own PaQL",
  ];
  return new Intl.ListFormat("en").format(parts.filter(Boolean));
}

function card({ document_name: name, summary, error }, href, retry) {
  const title = h("h2", {}, h("a", { href, dir: "auto" }, name));
  if (error) return h("li.result", {}, h("div.result-head", {}, title), failed({ message: error.detail }, retry));
  const { sentences, absent } = summary;
  const shown = answerOf(summary).slice(0, PREVIEW_SENTENCES);
  const folded = sentences.slice(shown.length);
  const extract = (some) =>
    h(
      "ul.prose.extract",
      {},
      some.map((sentence) => h("li", { dir: "auto", "data-place": citationOf(sentence) }, sentence.text)),
    );
  const more = (content) => h("details", {}, h("summary", {}, `${folded.length} more`), content);
  return h(
    absent ? "li.result.lacking" : "li.result",
    {},
    h(
      "div.result-head",
      {},
      title,
      meter(summary.confidence, "confidence"),
      shown.length > 0 && h("span.facts", {}, lengthOf(summary)),
    ),
    h(
      "div",
      {},
      presenceNote(summary),
      emptyReason(summary),
      shown.length > 0 && extract(shown),
      folded.length > 0 && (absent ? nearest : more)(extract(folded)),
    ),
  );
}
