// Step 5: one summary of any documents, steered by a question and by feedback.

import { rateable, sentenceKey, Verdicts } from "../data/verdicts.js";
import { wasAborted } from "../lib/async.js";
import { fill, h } from "../lib/dom.js";
import { go, link } from "../lib/route.js";
import { count } from "../lib/text.js";
import { feedbackPanel } from "../parts/feedback-panel.js";
import { ratedSummary } from "../parts/rated-summary.js";
import { failed, loading } from "../parts/states.js";
import { steerForm } from "../parts/steer-form.js";
import { emptyReason, lengthOf, nearest, presenceNote } from "../parts/summary.js";

const DEFAULT_WORDS = 150;

export async function steer({ root, workspace, parameters, signal }) {
  await workspace.examples.saved();
  const named = parameters.getAll("document").filter((id) => workspace.documents.has(id));
  const settings = {
    documents: new Set(named.length ? named : workspace.documents.keys()),
    words: Number(parameters.get("words")) || DEFAULT_WORDS,
    query: workspace.intent?.query ?? "",
  };

  /** `since` is the revision to compare the summary with. */
  function open({ documents, words }, since) {
    const document = documents.size < workspace.documents.size ? [...documents] : null;
    if (!signal.aborted) go(link("steer", { document, words, since }));
  }

  async function ask(next) {
    if (next.query !== settings.query) await workspace.changeIntent({ query: next.query || null });
    open(next);
  }

  async function changeFeedback(method, path, body) {
    const { id, revision } = await workspace.changeIntent();
    workspace.adopt(await workspace.call(method, `/intents/${id}/feedback${path}`, { body }));
    open(settings, revision);
  }

  const outcome = h("section.card.outcome", {}, loading(`Summarizing ${count(settings.documents.size, "document")}…`));
  const side = feedbackPanel(workspace.intent?.feedback ?? [], changeFeedback);
  const form = steerForm(workspace, settings, ask);
  fill(
    root,
    h("h1.unseen", {}, "Steer a summary"),
    h("div.beside", {}, h("div.stack", {}, form, outcome), side.element),
  );

  const request = { documents: [...settings.documents], max_words: settings.words };
  const since = Number(parameters.get("since"));
  let summary, earlier;
  try {
    summary = await workspace.summary(request, signal);
    earlier = since ? await workspace.summary({ ...request, revision: since }, signal) : null;
  } catch (error) {
    if (wasAborted(error)) throw error;
    if (!summary) return fill(outcome, failed(error));
  }

  const sentences = h("div");
  const verdicts = new Verdicts(rateable(summary), parameters, draw);
  function draw() {
    fill(sentences, emptyReason(summary) || ratedSummary(summary, earlier, verdicts));
    side.draw(verdicts, summary.concepts);
  }
  draw();
  const examples = workspace.examples.all.size;
  const outcomeOfRound = [earlier && changes(earlier, summary), sentences];
  fill(
    outcome,
    h("h2", {}, "Summary", !summary.absent && h("span.tally", {}, lengthOf(summary))),
    examples > 0 &&
      h(
        "p.hint",
        {},
        `This intent’s ${count(examples, "example")} guide${examples === 1 ? "s" : ""} it too. For a fresh start, make a new intent.`,
      ),
    presenceNote(summary),
    summary.absent ? nearest(outcomeOfRound, { open: Boolean(earlier) }) : outcomeOfRound,
  );
}

function changes(earlier, summary) {
  const missingFrom = (other) => {
    const keys = new Set(other.sentences.map(sentenceKey));
    return (sentence) => !keys.has(sentenceKey(sentence));
  };
  const added = summary.sentences.filter(missingFrom(earlier));
  const dropped = earlier.sentences.filter(missingFrom(summary));
  const tally = `What changed: ${count(added.length, "new sentence")}, ${dropped.length} dropped`;
  if (!dropped.length) return h("p.changes", { role: "status" }, added.length ? tally : "The summary did not change.");
  const item = ({ text }) => h("li", { dir: "auto" }, h("del", {}, text));
  return h(
    "details.changes",
    { open: dropped.length <= 3 },
    h("summary", {}, tally),
    h("ul.prose", {}, dropped.map(item)),
  );
}
