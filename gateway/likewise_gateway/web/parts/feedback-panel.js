// The verdicts that are about to be submitted, and those in force.

import { conceptKey } from "../data/verdicts.js";
import { fill, h } from "../lib/dom.js";
import { count } from "../lib/text.js";
import { iconButton, oneAtATime } from "./controls.js";
import { icon } from "./icons.js";
import { panel } from "./panel.js";
import { verdictButtons, verdictName } from "./rated-summary.js";

const OFFERED_CONCEPTS = 5;

/** `undo(path)` deletes what is at that path below the intent's `/feedback`. Both it and `submit` show the outcome. */
export function feedbackPanel(feedback, { submit, undo }) {
  const [pending, offered] = [h("section"), h("section")];
  const side = panel("Your feedback", pending, offered, inForce(feedback, undo));
  // Made once: a new one would not know that the last is still at work.
  const submitButton = h("button.primary", { onclick: oneAtATime(submit) }, "Submit feedback");

  function draw(verdicts, concepts) {
    const all = verdicts.pending;
    const item = ({ key, accepted, text }) =>
      verdictItem(accepted, text, "Take back", { onclick: () => verdicts.set(key, undefined), "data-key": key });
    side.setStatus(all.length ? `${count(all.length, "verdict")} to submit` : "Your feedback");
    fill(
      pending,
      h("h2", {}, "To submit", all.length > 0 && h("span.tally", {}, count(all.length, "verdict"))),
      all.length
        ? [h("ul.verdicts", {}, all.map(item)), h("div.row.fill", {}, submitButton)]
        : h("p.hint", {}, "Click an underlined concept once for more of it, and twice for less."),
    );
    const unrated = concepts.filter((concept) => verdicts.of(conceptKey(concept)) === undefined);
    const offer = (concept) =>
      h("li", {}, h("span.text", {}, concept.text), verdictButtons(verdicts, conceptKey(concept), concept.text));
    fill(
      offered,
      unrated.length > 0 && [
        h("h2", {}, "Most useful to rate"),
        h("ul.verdicts", {}, unrated.slice(0, OFFERED_CONCEPTS).map(offer)),
      ],
    );
  }

  return { element: side.element, draw };
}

function inForce(feedback, undo) {
  if (!feedback.length) return null;
  const last = Math.max(...feedback.map(({ revision }) => revision));
  const undoRound = oneAtATime(() => undo(`?revision=${last}`));
  const item = ({ id, accepted, text }) =>
    verdictItem(accepted, text, "Undo", { onclick: oneAtATime(() => undo(`/${id}`)) });
  return h(
    "section",
    { "aria-label": "In force" },
    h("h2", {}, "In force", h("span.tally", {}, count(feedback.length, "verdict"))),
    h("div.row", {}, h("button.small", { onclick: undoRound }, icon("undo"), "Undo the last round")),
    h("ul.verdicts", {}, feedback.toReversed().map(item)),
  );
}

function verdictItem(accepted, text, action, attributes) {
  return h(
    `li.${verdictName(accepted)}`,
    {},
    icon(accepted ? "check" : "cross"),
    h("span.text", { dir: "auto" }, h("span.unseen", {}, `${verdictName(accepted)}: `), text),
    iconButton("undo", `${action}: ${text}`, attributes),
  );
}
