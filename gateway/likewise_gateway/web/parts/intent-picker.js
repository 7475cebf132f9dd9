// Choosing among a collection's intents: one reader may want its sights, and another its economy.

import { fill, h } from "../lib/dom.js";
import { go, link, route } from "../lib/route.js";
import { shorten } from "../lib/text.js";
import { confirmDeletion, iconButton, oneAtATime, select } from "./controls.js";
import { icon } from "./icons.js";

/** By intent, its first example sentence. Intents have no names, and this tells them apart. */
const openings = new Map();

export function intentPicker(workspace, signal) {
  const element = h("div.intent-picker");
  let drawn;

  const choose = (intent) => {
    const { view, parameters } = route();
    go(link(view, { intent, document: parameters.get("document") }));
  };
  const create = oneAtATime(async () => {
    const { id } = workspace.adopt(await workspace.call("POST", "/intents", { body: {} }));
    if (!signal.aborted) go(link(route().view === "steer" ? "steer" : "show", { intent: id }));
  });
  const remove = async () => {
    const { id } = workspace.intent;
    if (!(await confirmDeletion("Delete this intent?", "Its examples and feedback go with it. Documents stay.")))
      return;
    await workspace.call("DELETE", `/intents/${id}`);
    choose(null);
  };

  function draw() {
    const options = workspace.intents.map((intent, place) => [intent.id, `${place + 1}. ${describe(intent)}`]);
    const state = JSON.stringify([options, workspace.intent?.id]);
    if (state === drawn || !options.length) return; // drawing again would close the open list
    drawn = state;
    fill(
      element,
      h("label", {}, "Intent", select({ "data-key": "intent" }, options, workspace.intent.id, choose)),
      h("button.small", { onclick: create, "aria-label": "New intent", "data-key": "new" }, icon("plus"), "New"),
      iconButton("bin", "Delete this intent", { onclick: remove, "data-key": "delete" }),
    );
  }

  function describe({ id, revision, query, examples, feedback }) {
    const example = examples.find(({ document, sentences }) => sentences.length && workspace.documents.has(document));
    if (example && openings.get(id)?.revision !== revision) {
      openings.set(id, { ...openings.get(id), revision });
      workspace.content(example.document).then(({ sentences }) => {
        openings.get(id).text = sentences[example.sentences[0]].text;
        workspace.changed();
      });
    }
    const opening = example && (openings.get(id).text ?? "…");
    return shorten(query || opening || feedback[0]?.text || "Nothing shown yet", 44);
  }

  workspace.addEventListener("change", draw, { signal });
  draw();
  return element;
}
