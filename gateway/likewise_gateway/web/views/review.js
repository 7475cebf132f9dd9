// Step 3, up close: one summary in its source. Correcting it makes it an example.

import { fill, h } from "../lib/dom.js";
import { link } from "../lib/route.js";
import { count } from "../lib/text.js";
import { iconButton, meter } from "../parts/controls.js";
import { saveProblem, saveState } from "../parts/example-list.js";
import { icon } from "../parts/icons.js";
import { toast } from "../parts/notices.js";
import { panel, quote } from "../parts/panel.js";
import { Reader } from "../parts/reader.js";
import { sheet } from "../parts/sheet.js";
import { empty, loading } from "../parts/states.js";
import { answerOf, emptyReason, nearestQuotes, presenceNote, why } from "../parts/summary.js";

export async function review({ root, workspace, parameters, signal }) {
  const id = parameters.get("document");
  const back = link("rest", { sort: parameters.get("sort") });
  if (!workspace.documents.has(id)) {
    return fill(root, empty("That document is gone", "It was deleted or replaced.", back, "See the other summaries"));
  }
  const { examples } = workspace;
  fill(root, loading(`Summarizing ${workspace.nameOf(id)}…`));
  await examples.saved();
  // An example's own summary says little. The revision in the address is from before it became one.
  const revision = Number(parameters.get("revision")) || undefined;
  const [content, summary] = await Promise.all([
    workspace.content(id, signal),
    workspace.summary({ documents: [id], revision }, signal),
  ]);
  const proposed = new Map(answerOf(summary).map((sentence) => [sentence.index, sentence]));
  const chosen = () => new Set(examples.all.get(id) ?? proposed.keys());

  function save(sentences) {
    if (!examples.all.has(id)) toast("This summary is now one of your examples.", () => examples.set(id, null));
    examples.set(id, sentences);
  }

  function choose(indexes, wanted) {
    const sentences = chosen();
    for (const index of indexes) sentences[wanted ? "add" : "delete"](index);
    save(sentences);
  }

  const reader = new Reader(content, { choose });
  const [verdict, list] = [h("section"), h("section")];
  const side = panel("This summary", verdict, list);

  function draw() {
    const taken = chosen();
    const isExample = examples.all.has(id);
    reader.mark(taken);
    side.setStatus(`${isExample ? "Your example" : "Summary"}: ${count(taken.size, "sentence")}`);
    fill(
      verdict,
      h("h2", {}, isExample ? "Your example" : "Summary", saveState(examples, isExample)),
      saveProblem(examples),
      isExample ? afterCorrection(taken) : beforeCorrection(taken),
    );
    fill(list, taken.size > 0 && [h("h2", {}, "Sentences, and why"), h("ul.quotes.chosen", {}, [...taken].map(item))]);
  }

  function beforeCorrection(taken) {
    return [
      meter(summary.confidence, "confidence"),
      presenceNote(summary),
      nearestQuotes(reader, summary),
      emptyReason(summary),
      h("p.hint", {}, "Click a sentence to add or remove it. Your correction becomes another example."),
      h(
        "div.row",
        {},
        taken.size > 0 &&
          h("button.small", { onclick: () => save(taken), "data-key": "a" }, icon("check"), "This is right"),
        h("button.small", { onclick: () => save([]), "data-key": "b" }, icon("none"), "Nothing here"),
      ),
    ];
  }

  function afterCorrection(taken) {
    return [
      h(
        "p.hint",
        {},
        taken.size ? "The other summaries now learn from it too." : "It says that there is nothing here.",
      ),
      h(
        "div.row",
        {},
        h("a.button.small.primary", { href: back, "data-key": "a" }, "Get the rest again"),
        h("button.small", { onclick: () => examples.set(id, null), "data-key": "b" }, icon("undo"), "Take it back"),
      ),
    ];
  }

  function item(index) {
    const remove = { onclick: () => choose([index], false), "data-key": `remove ${index}` };
    return h(
      "li",
      {},
      quote(reader, content.sentences[index]),
      iconButton("cross", "Remove this sentence", remove),
      proposed.has(index) ? why(workspace, proposed.get(index)) : h("p.why", {}, "Added by you."),
    );
  }

  const tools = h(
    "div.documents",
    {},
    h("a.button.small.quiet", { href: back }, icon("left"), "All summaries"),
    h("a.button.small.quiet", { href: link("understand", { document: id }) }, "See its PaQL"),
  );
  workspace.addEventListener("change", draw, { signal });
  draw();
  fill(root, h("div.beside", {}, sheet({ workspace, content, reader, tools, parameters, signal }), side.element));
  const [first] = chosen();
  reader.bringIntoView(first);
}
